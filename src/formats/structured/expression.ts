/** The expressions of a C-like shading language. Types are expressions too. Parentheses are for a printer to add. */
import { NONE } from '../../ir/decorations.ts';

export type Expression =
  Literal | Word | Name | Phrase | Shorthand | Call | Member | Index | Unary | Binary | Conditional;

interface Node {
  /** Whether it is known before the shader runs. A compiler evaluates it then, and refuses it if that fails. */
  readonly isStatic: boolean;
}

/** A number with no sign, or any other token that no declaration can hide. */
export interface Literal extends Node {
  readonly kind: 'literal';
  readonly text: string;
}

/** A built-in function, type or enumerant, which a declaration of the same name would hide. */
export interface Word extends Node {
  readonly kind: 'word';
  readonly text: string;
  readonly template: readonly Expression[];
}

/**
 * `fixed` gets its hint or fails. `public` is a global and `input` a param that is never minified, and comes as near to
 * its hint as the language allows.
 */
export type Role = 'fixed' | 'public' | 'input' | 'global' | 'local';

/** Something that the text declares. One object stands for all its mentions. */
export interface Name extends Node {
  readonly kind: 'name';
  readonly role: Role;
  readonly hint: string;
  /** Counts up as names and phrases are made. */
  readonly serial: number;
  /** Empty until `chooseNames`. */
  text: string;
}

/** A type or a constant, which gets a declaration if it is repeated enough. One object stands for all its mentions. */
export interface Phrase extends Node {
  readonly kind: 'phrase';
  readonly keyword: 'alias' | 'const';
  readonly value: Expression;
  readonly serial: number;
  /** Set by `declarePhrases`, if that pays. */
  name: Name | undefined;
}

/** A constructor whose arguments show the rest of its type: the type's name if it gets one, or else the word. */
export interface Shorthand extends Node {
  readonly kind: 'shorthand';
  readonly type: Phrase;
  readonly word: Word;
  /** If an array's element gets a name, the type is spelled out: naga would infer another. */
  readonly element: Phrase | undefined;
}

export interface Call extends Node {
  readonly kind: 'call';
  readonly callee: Expression;
  readonly args: readonly Expression[];
}

/** Or a swizzle. */
export interface Member extends Node {
  readonly kind: 'member';
  readonly base: Expression;
  readonly member: string;
}

export interface Index extends Node {
  readonly kind: 'index';
  readonly base: Expression;
  readonly index: Expression;
}

export interface Unary extends Node {
  readonly kind: 'unary';
  readonly operator: string;
  readonly operand: Expression;
}

export interface Binary extends Node {
  readonly kind: 'binary';
  readonly left: Expression;
  readonly operator: string;
  readonly right: Expression;
  /** Of a comparison: the operator that always gives the other answer, if there is one. */
  readonly opposite: string | undefined;
}

/** `condition ? whenTrue : whenFalse`, which WGSL lacks. */
export interface Conditional extends Node {
  readonly kind: 'conditional';
  readonly condition: Expression;
  readonly whenTrue: Expression;
  readonly whenFalse: Expression;
}

export function literal(text: string | number): Literal {
  return { kind: 'literal', isStatic: true, text: String(text) };
}

export function word(text: string, template: readonly Expression[] = NONE): Word {
  return { kind: 'word', isStatic: true, text, template };
}

export function shorthand(type: Phrase, text: string, element?: Phrase): Shorthand {
  return { kind: 'shorthand', isStatic: true, type, word: word(text), element };
}

/** A string names a built-in function. */
export function call(callee: Expression | string, args: readonly Expression[], mayBeStatic = true): Call {
  const isStatic = mayBeStatic && args.every((arg) => arg.isStatic);
  return { kind: 'call', isStatic, callee: typeof callee === 'string' ? word(callee) : callee, args };
}

export function member(base: Expression, name: string): Member {
  return { kind: 'member', isStatic: base.isStatic, base, member: name };
}

export function indexed(base: Expression, index: Expression): Index {
  return { kind: 'index', isStatic: base.isStatic && index.isStatic, base, index };
}

export function unary(operator: string, operand: Expression): Unary {
  return { kind: 'unary', isStatic: operand.isStatic, operator, operand };
}

export function binary(left: Expression, operator: string, right: Expression, opposite?: string): Binary {
  return { kind: 'binary', isStatic: left.isStatic && right.isStatic, left, operator, right, opposite };
}

export function conditional(condition: Expression, whenTrue: Expression, whenFalse: Expression): Conditional {
  if (condition.kind === 'unary' && condition.operator === '!')
    return conditional(condition.operand, whenFalse, whenTrue);
  const isStatic = condition.isStatic && whenTrue.isStatic && whenFalse.isStatic;
  return { kind: 'conditional', isStatic, condition, whenTrue, whenFalse };
}

export function not(condition: Expression): Expression {
  if (condition.kind === 'unary' && condition.operator === '!') return condition.operand;
  if (condition.kind !== 'binary' || condition.opposite === undefined) return unary('!', condition);
  return binary(condition.left, condition.opposite, condition.right, condition.operator);
}

/** Whether they read the same. */
export function isSame(a: Expression, b: Expression): boolean {
  if (a === b) return true;
  switch (a.kind) {
    case 'name':
    case 'phrase':
      return false;
    case 'literal':
      return b.kind === 'literal' && a.text === b.text;
    case 'word':
      return b.kind === 'word' && a.text === b.text && areSame(a.template, b.template);
    case 'shorthand':
      return b.kind === 'shorthand' && a.type === b.type;
    case 'call':
      return b.kind === 'call' && isSame(a.callee, b.callee) && areSame(a.args, b.args);
    case 'member':
      return b.kind === 'member' && a.member === b.member && isSame(a.base, b.base);
    case 'index':
      return b.kind === 'index' && isSame(a.base, b.base) && isSame(a.index, b.index);
    case 'unary':
      return b.kind === 'unary' && a.operator === b.operator && isSame(a.operand, b.operand);
    case 'binary':
      return b.kind === 'binary' && a.operator === b.operator && isSame(a.left, b.left) && isSame(a.right, b.right);
    case 'conditional':
      return b.kind === 'conditional' && areSame(partsOf(a), partsOf(b));
  }
}

function areSame(a: readonly Expression[], b: readonly Expression[]): boolean {
  return a.length === b.length && a.every((part, index) => isSame(part, b[index]));
}

export function partsOf({ condition, whenTrue, whenFalse }: Conditional): Expression[] {
  return [condition, whenTrue, whenFalse];
}
