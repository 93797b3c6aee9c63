import type { Decoration, DecorationArgument, DecorationKind } from '../../../ir/decorations.ts';
import { BurnishError } from '../../../ir/error.ts';
import type { Func } from '../../../ir/module.ts';
import type { Value } from '../../../ir/value.ts';
import { enumerants, type GrammarRow, kindAt } from '../grammar.ts';
import * as Spv from '../opcodes.generated.ts';
import { Section, stringWords } from './section.ts';

/** The sections of the module being written, and its ids. An id is handed out only when it is needed, so they are dense. */
export class Output {
  readonly imports = new Section();
  readonly strings = new Section();
  readonly names = new Section();
  readonly annotations = new Section();
  readonly declarations = new Section();
  readonly code = new Section();
  /** Metadata that names a function must stand after it. */
  readonly trailer = new Section();
  readonly keepsDebugInfo: boolean;
  bound = 1;
  /** The kinds of decoration written, the built-ins, and the declarations that need an extension. */
  readonly mentioned = new Set<string>();
  readonly importIds = new Map<string, number>();
  private readonly stringIds = new Map<string, number>();
  private readonly functionIds = new Map<Func, number>();

  constructor(keepsDebugInfo: boolean) {
    this.keepsDebugInfo = keepsDebugInfo;
  }

  newId(): number {
    return this.bound++;
  }

  stringId(text: string): number {
    return this.declareText(this.stringIds, this.strings, Spv.OpString, text);
  }

  importId(set: string): number {
    return this.declareText(this.importIds, this.imports, Spv.OpExtInstImport, set);
  }

  functionId(func: Func): number {
    if (!this.functionIds.has(func)) this.functionIds.set(func, this.newId());
    return this.functionIds.get(func) as number;
  }

  name(id: number, name: string | undefined, member?: number): void {
    if (name === undefined || !this.keepsDebugInfo) return;
    this.names.begin(member === undefined ? Spv.OpName : Spv.OpMemberName).word(id);
    if (member !== undefined) this.names.word(member);
    this.names.all(stringWords(name)).end();
  }

  /** `args` are the decoration's parameters, as `encodeArguments` gives them. */
  decorate(id: number, kind: DecorationKind, args: readonly number[], member?: number): void {
    const { value, operands } = enumerant('Decoration', kind);
    const isString = operands.length === 1 && operands[0] === 'string';
    const opcodes = operands[0] === 'id' ? BY_ID : isString ? BY_STRING : PLAIN;
    this.annotations.begin(opcodes[member === undefined ? 0 : 1]).word(id);
    if (member !== undefined) this.annotations.word(member);
    this.annotations.word(value).all(args).end();
    this.mentioned.add(kind === 'BuiltIn' ? (enumerants(kind).withValue(args[0]) as GrammarRow).name : kind);
  }

  private declareText(ids: Map<string, number>, section: Section, opcode: number, text: string): number {
    let id = ids.get(text);
    if (id === undefined) {
      id = this.newId();
      ids.set(text, id);
      section.begin(opcode).word(id).all(stringWords(text)).end();
    }
    return id;
  }
}

const PLAIN = [Spv.OpDecorate, Spv.OpMemberDecorate];
const BY_ID = [Spv.OpDecorateId, Spv.OpMemberDecorateIdEXT];
const BY_STRING = [Spv.OpDecorateString, Spv.OpMemberDecorateString];

/** IR text can name anything, so an unknown name is the input's fault. */
export function enumerant(kind: string, name: string): GrammarRow {
  const row = enumerants(kind).named(name);
  if (row === undefined) throw new BurnishError(`SPIR-V has no ${kind} called ${name}`);
  return row;
}

/** The parameters of a decoration, an execution mode, a memory operand or a loop control, as words. */
export function encodeArguments(
  table: string,
  { kind, args }: Decoration,
  idOf: (value: Value) => number,
): readonly number[] {
  const row = enumerant(table, kind);
  if (args.length !== row.kinds.length && !row.isVariadic)
    throw new BurnishError(`${kind} takes ${row.kinds.length} arguments, not ${args.length}`);
  if (args.every(isNumber)) return args;
  const words: number[] = [];
  for (let index = 0; index < args.length; index++) {
    const arg = args[index];
    if (typeof arg !== 'string') {
      words.push(typeof arg === 'number' ? arg : idOf(arg));
      continue;
    }
    const operand = kindAt(row, index);
    if (operand === 'id' || operand === 'word') throw new BurnishError(`${kind} does not take the text "${arg}"`);
    if (operand === 'string') for (const word of stringWords(arg)) words.push(word);
    else words.push(enumerant(operand, arg).value);
  }
  return words;
}

function isNumber(arg: DecorationArgument): arg is number {
  return typeof arg === 'number';
}
