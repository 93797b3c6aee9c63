import type { Bits } from '../../ir/bits.ts';
import { type Constant, type ConstantPool, isConstant } from '../../ir/constants.ts';
import { type Decoration, type DecorationArgument, type DecorationKind, NONE } from '../../ir/decorations.ts';
import { MAX_TYPE_NESTING } from '../../ir/limits.ts';
import type { Func } from '../../ir/module.ts';
import type { ShaderStage } from '../../ir/stages.ts';
import {
  arrayOf,
  BOOL,
  F32,
  I32,
  type ImageShape,
  imageOf,
  type Mode,
  matrixOf,
  pointerTo,
  sampledImageOf,
  type Type,
  VOID,
} from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { ALIASES } from './aliases.generated.ts';
import { nameIn } from './labels.ts';
import { isInteger, readScalar } from './numbers.ts';
import { fail, type Token, type Tokens } from './tokens.ts';
import { FLAGS, IMAGE_TRAITS, numericTypeName, PLAIN_IMAGE, simpleType } from './vocabulary.ts';

/** Finds what a label stands for, or fails. */
export interface Resolver {
  value(label: Token): Value;
  type(label: Token): Type;
  func(label: Token): Func;
}

/** Says what is wrong with a decoration's arguments. The text form itself takes any. */
export type DecorationCheck = (decoration: Decoration) => string | undefined;

/** The text form takes any name. One that the IR does not know equals none that a pass looks for. */
function usualName<Name extends string>(written: string): Name {
  return (ALIASES.get(written) ?? written) as Name;
}

/** Parses what stands within a line: types, values, decorations. */
export class TermParser {
  readonly tokens: Tokens;
  private readonly constants: ConstantPool;
  private readonly resolver: Resolver;
  private readonly faultInDecoration: DecorationCheck | undefined;
  private depth = 0;

  constructor(tokens: Tokens, constants: ConstantPool, resolver: Resolver, faultInDecoration?: DecorationCheck) {
    this.tokens = tokens;
    this.constants = constants;
    this.resolver = resolver;
    this.faultInDecoration = faultInDecoration;
  }

  word(what: string): string {
    return this.tokens.take(what, 'word', 'number').text;
  }

  mode(): Mode {
    return usualName(this.word('a mode'));
  }

  stage(): ShaderStage {
    return usualName(this.word('a stage'));
  }

  /** Bare or quoted. */
  name(what: string): string {
    return nameIn(this.tokens.take(what, 'word', 'string').text) ?? '';
  }

  scalar(type: Type): Bits {
    const token = this.tokens.take(`a value of type ${numericTypeName(type)}`, 'number', 'word');
    return readScalar(type, token.text) ?? fail(`${token.text} is not a value of type ${numericTypeName(type)}`, token);
  }

  literal(): number {
    return this.scalar(I32) as number;
  }

  func(): Func {
    return this.resolver.func(this.tokens.take('the name of a function', 'word', 'string'));
  }

  type(): Type {
    const { tokens } = this;
    const head = tokens.take('a type', 'word', 'string');
    if (!tokens.accept('<')) return simpleType(head.text) ?? this.resolver.type(head);
    const type = this.nested(() => this.compoundType(head));
    tokens.expect('>');
    return type;
  }

  /** The type of something that memory or a value can hold. */
  dataType(): Type {
    return this.typeThatIs('a type other than void', (type) => type !== VOID);
  }

  value(): Value {
    const { tokens } = this;
    if (tokens.peek().kind === 'value') return this.resolver.value(tokens.take('a value', 'value'));
    const { kind, text } = tokens.peek();
    if (text === 'true' || text === 'false') return this.constants.scalar(BOOL, this.scalar(BOOL));
    if (kind === 'number' || text === 'nan' || text === 'inf') return this.constant(isInteger(text) ? I32 : F32);
    if (text === 'undef' || text === 'null') return this.blank();
    if (!this.atTypedConstant) tokens.expected('a value');
    const type = this.type();
    return this.nested(() => this.constantOf(type));
  }

  /** Whether a word or string starts a constant, rather than standing for itself. */
  get atTypedConstant(): boolean {
    const { kind } = this.tokens.peek();
    const { text } = this.tokens.peek(1);
    return (kind === 'word' || kind === 'string') && (text === '(' || text === '<');
  }

  /** An operand of an opaque type. */
  typeArgument(): number | Type | Value {
    const { kind, text } = this.tokens.peek();
    if (kind === 'number') return this.literal();
    if (kind === 'value' || text === 'undef' || text === 'null') return this.value();
    const type = this.type();
    return this.tokens.at('(') ? this.constantOf(type) : type;
  }

  flags(): number {
    let flags = 0;
    while (this.tokens.peek().kind === 'flag') {
      const token = this.tokens.take('a flag', 'flag');
      flags |= FLAGS.get(token.text) ?? fail(`unknown flag ${token.text}`, token);
    }
    return flags;
  }

  decorations(): readonly Decoration[] {
    const { tokens } = this;
    const decorations: Decoration[] = [];
    while (tokens.peek().kind === 'decoration') {
      const token = tokens.take('a decoration', 'decoration');
      const kind = usualName<DecorationKind>(token.text.slice(1));
      const args = tokens.optionalList(() => this.decorationArgument());
      if (kind === 'BuiltIn' && typeof args[0] === 'string') args[0] = usualName(args[0]);
      const decoration = { kind, args };
      const fault = this.faultInDecoration?.(decoration);
      if (fault !== undefined) fail(fault, token);
      decorations.push(decoration);
    }
    return decorations.length === 0 ? NONE : decorations;
  }

  private nested<Term>(parse: () => Term): Term {
    if (this.depth++ > MAX_TYPE_NESTING)
      fail(`types or constants nest deeper than the limit of ${MAX_TYPE_NESTING}`, this.tokens.peek());
    const term = parse();
    this.depth--;
    return term;
  }

  private decorationArgument(): DecorationArgument {
    const { tokens } = this;
    if (tokens.peek().kind === 'value' || this.atTypedConstant) return this.value();
    if (tokens.peek().kind !== 'number') return this.name('an argument');
    const token = tokens.take('a number', 'number');
    return Number.isNaN(Number(token.text)) ? fail(`${token.text} is not a number`, token) : Number(token.text);
  }

  private typeThatIs(what: string, test: (type: Type) => boolean): Type {
    const start = this.tokens.peek();
    const type = this.type();
    return test(type) ? type : fail(`expected ${what}`, start);
  }

  private compoundType(head: Token): Type {
    const { tokens } = this;
    switch (head.text) {
      case 'mat': {
        const column = this.typeThatIs(
          'a vector of floats',
          (type) => type.kind === 'vector' && type.scalar.kind === 'float',
        );
        tokens.expect(',');
        const columns = this.literal();
        return columns >= 2 && columns <= 4 ? matrixOf(column, columns) : fail('a matrix has 2 to 4 columns', head);
      }
      case 'array': {
        const element = this.dataType();
        tokens.expect(',');
        return arrayOf(element, this.arrayLength(), this.stride());
      }
      case 'ptr': {
        const mode = this.mode();
        tokens.expect(',');
        return pointerTo(mode, this.type(), this.stride());
      }
      case 'image':
        return imageOf(this.type(), this.imageShape());
      case 'sampled_image':
        return sampledImageOf(this.typeThatIs('an image type', (type) => type.kind === 'image'));
      default:
        return fail(`unknown type ${head.text}`, head);
    }
  }

  private arrayLength(): number | Value {
    const start = this.tokens.peek();
    if (this.tokens.accept('?')) return 0;
    if (start.kind === 'number') return this.literal() || fail('an array needs an element', start);
    const length = this.value();
    return length.type.kind === 'int' ? length : fail('the length of an array must be an integer', start);
  }

  private stride(): number {
    if (!this.tokens.accept(',')) return 0;
    this.tokens.expect('stride');
    return this.literal();
  }

  private imageShape(): ImageShape {
    this.tokens.expect(',');
    let shape = { ...PLAIN_IMAGE, dim: this.word('the dimensions of the image') };
    while (this.tokens.accept(',')) {
      const word = this.word('a trait or format of the image');
      const [field, value] = IMAGE_TRAITS.get(word) ?? ['format', word];
      shape = { ...shape, [field]: value };
    }
    return shape;
  }

  private blank(): Constant {
    const isUndef = this.word('undef or null') === 'undef';
    this.tokens.expect('(');
    const type = this.dataType();
    this.tokens.expect(')');
    return isUndef ? this.constants.undef(type) : this.constants.zero(type);
  }

  /** A constant whose type is known, so that a scalar need not state it. */
  private constant(type: Type): Constant {
    if (type.isScalar && !this.atTypedConstant) return this.constants.scalar(type, this.scalar(type));
    const start = this.tokens.peek();
    const value = this.value();
    return isConstant(value) && value.type === type.signless
      ? value
      : fail("expected a constant of the part's type", start);
  }

  /** The parentheses after a type. */
  private constantOf(type: Type): Constant {
    const start = this.tokens.peek();
    if (!type.isScalar && !type.isComposite) fail('this type has no constants but null and undef', start);
    const count = type.isScalar ? 1 : type.count;
    const miscounted = (): never =>
      fail(`a constant of this type has ${count} ${count === 1 ? 'part' : 'parts'}`, start);
    let index = 0;
    const parts = this.tokens.enclosed('(', ')', () =>
      index < count || type.specLength !== undefined ? this.constant(type.part(index++)) : miscounted(),
    );
    if (type.kind === 'vector' && parts.length === 1)
      return this.constants.composite(type, new Array(count).fill(parts[0]));
    if (parts.length < count) miscounted();
    return type.isScalar ? parts[0] : this.constants.composite(type, parts);
  }
}
