/**
 * Spells the names of a finished tree. None can be chosen sooner: it must not hide a built-in that the text uses, and
 * the shortest go to the commonest.
 */
import type { Expression, Name } from './expression.ts';
import type { Names } from './names.ts';
import { settled } from './phrases.ts';
import { commonestFirst, Scope } from './scope.ts';
import type { Declaration, Statement } from './statement.ts';
import { Walker } from './walker.ts';

/** Gives the built-in words that the text uses. A `fixed` name may not have got its hint: the caller looks. */
export function chooseNames(declarations: readonly Declaration[], names: Names): ReadonlySet<string> {
  const words = new Set<string>();
  const all = declarations.map((declaration) => new Mentions(declaration, words));
  nameGlobals(all, names, new Scope(names.vocabulary, words));
  // Reflection takes any mention of a resource's name for a use of it.
  const taken = new Set(words);
  for (const { role, text } of names.lasting) if (role === 'fixed' || role === 'public') taken.add(text);
  for (const [index, mentions] of all.entries())
    if (declarations[index].kind === 'function') nameLocals(mentions, names.minify, new Scope(names.vocabulary, taken));
  return words;
}

/** The names in one declaration, once for each mention, in the order of the text. */
class Mentions extends Walker {
  readonly globals: Name[] = [];
  readonly inputs: Name[] = [];
  readonly locals: Name[] = [];
  /** Locals of blocks that lie side by side share a slot. */
  readonly slots = new Map<Name, number>();
  private nextSlot = 0;
  private readonly words: Set<string>;

  constructor(declaration: Declaration, words: Set<string>) {
    super();
    this.words = words;
    this.declaration(declaration);
  }

  override block(statements: readonly Statement[], inner?: readonly Statement[]): void {
    const { nextSlot } = this;
    super.block(statements, inner);
    this.nextSlot = nextSlot;
  }

  override expression(given: Expression): void {
    const node = settled(given);
    if (node.kind === 'word') this.words.add(node.text);
    if (node.kind !== 'name') super.expression(node);
    else if (node.role === 'input') this.inputs.push(node);
    else if (node.role !== 'local') this.globals.push(node);
    else {
      this.locals.push(node);
      if (!this.slots.has(node)) this.slots.set(node, this.nextSlot++);
    }
  }
}

/** Those with the best claim to a name choose first. */
function nameGlobals(all: readonly Mentions[], { lasting, minify }: Names, scope: Scope): void {
  for (const name of lasting)
    if (name.role === 'fixed') name.text = name.text === '' ? scope.like(name.hint) : scope.take(name.text);
  for (const name of lasting) if (name.role === 'public') name.text = scope.like(name.hint);
  for (const name of lasting) if (name.role === 'input') scope.take(name.hint);
  const mentioned: Name[] = [];
  for (const { globals } of all) for (const name of globals) if (name.role === 'global') mentioned.push(name);
  if (minify) for (const name of commonestFirst(mentioned)) name.text = scope.shortest();
  else for (const name of mentioned) name.text ||= scope.like(name.hint);
}

/** A local may hide any global that its function does not use. */
function nameLocals({ globals, inputs, locals, slots }: Mentions, minify: boolean, scope: Scope): void {
  for (const { text } of globals) scope.take(text);
  for (const name of inputs) name.text ||= scope.like(name.hint);
  if (!minify) {
    for (const name of slots.keys()) name.text = scope.like(name.hint);
    return;
  }
  const bySlot = new Map(commonestFirst(locals.map((name) => slots.get(name))).map((slot) => [slot, scope.shortest()]));
  for (const [name, slot] of slots) name.text = bySlot.get(slot) as string;
}
