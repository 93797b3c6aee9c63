/** Makes the names and phrases of one text. `naming.ts` spells them, once all else is known. */
import { type Expression, type Name, type Phrase, partsOf, type Role } from './expression.ts';
import { Scope, type Vocabulary } from './scope.ts';

export class Names {
  readonly vocabulary: Vocabulary;
  readonly minify: boolean;
  /** All that is not local, in the order of making. */
  readonly lasting: Name[] = [];
  /** Each mentions only earlier ones. */
  readonly phrases: Phrase[] = [];
  /** The serial of the next name or phrase. */
  count = 0;
  private readonly phrasesByKey = new Map<string, Phrase>();

  constructor(vocabulary: Vocabulary, minify: boolean) {
    this.vocabulary = vocabulary;
    this.minify = minify;
  }

  declare(role: Role, hint: string, isStatic = false): Name {
    const name: Name = { kind: 'name', isStatic, role, hint, serial: this.count++, text: '' };
    if (role !== 'local') this.lasting.push(name);
    return name;
  }

  /** A name that is right as it stands, even if the vocabulary would not hand it out. */
  given(text: string): Name {
    return Object.assign(this.declare('fixed', text), { text });
  }

  /** Values that read the same give the same phrase. */
  phrase(keyword: Phrase['keyword'], value: Expression): Phrase {
    const key = keyOf(value);
    let phrase = this.phrasesByKey.get(key);
    if (phrase === undefined) {
      phrase = { kind: 'phrase', isStatic: true, keyword, value, serial: this.count++, name: undefined };
      this.phrasesByKey.set(key, phrase);
      this.phrases.push(phrase);
    }
    return phrase;
  }

  /** Members hide nothing and are not hidden, so they are named at once. */
  members(hints: readonly (string | undefined)[], isPublic: boolean): string[] {
    const scope = new Scope(this.vocabulary);
    return hints.map((hint) => (this.minify && !isPublic ? scope.shortest() : scope.like(hint || 'member')));
  }
}

function keyOf(node: Expression): string {
  switch (node.kind) {
    case 'literal':
      return node.text;
    case 'word':
      return node.template.length === 0 ? node.text : `${node.text}<${node.template.map(keyOf)}>`;
    case 'name':
    case 'phrase':
      return `$${node.serial}`;
    case 'shorthand':
      return `#${node.type.serial}`;
    case 'call':
      return `${keyOf(node.callee)}(${node.args.map(keyOf)})`;
    case 'member':
      return `${keyOf(node.base)}.${node.member}`;
    case 'index':
      return `${keyOf(node.base)}[${keyOf(node.index)}]`;
    case 'unary':
      return `(${node.operator}${keyOf(node.operand)})`;
    case 'binary':
      return `(${keyOf(node.left)}${node.operator}${keyOf(node.right)})`;
    case 'conditional':
      return `?(${partsOf(node).map(keyOf)})`;
  }
}
