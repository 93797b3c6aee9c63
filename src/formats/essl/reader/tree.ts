/** What the parser makes: a tree that is checked, typed and folded. Only what `main` reaches of it becomes IR. */
import type { Constant } from '../../../ir/constants.ts';
import { type Decoration, decoration, NONE } from '../../../ir/decorations.ts';
import { Essl, type Precision } from '../../../ir/essl.ts';
import { BOOL, type Mode, type Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { Emitter } from './emitter.ts';

export class Variable {
  readonly name: string;
  readonly type: Type;
  readonly precision: Precision | undefined;
  readonly mode: Mode;
  isReadOnly: boolean;
  decorations: readonly Decoration[] = NONE;
  /** Of a global. Undefined if nothing is known of its first value. */
  initial: Constant | undefined = undefined;
  /** A local that does not is simply its first value. */
  needsMemory = false;
  /** It counts a `for` loop that is being read, and which is of WebGL 1's form. */
  isLoopIndex = false;

  constructor(name: string, type: Type, precision: Precision | undefined, mode: Mode) {
    this.name = name;
    this.type = type;
    this.precision = precision;
    this.mode = mode;
    this.isReadOnly = mode === 'in' || mode === 'ubo' || mode === 'handle';
  }
}

/** How an argument is passed. A `reference` is a pointer to what cannot be copied. */
export type Passing = 'in' | 'out' | 'inout' | 'reference';

export interface Parameter {
  readonly type: Type;
  readonly passing: Passing;
  readonly precision?: Precision;
}

/** Emits an operation on the values of its operands, or folds it. */
export type Build = (emit: Emitter, args: readonly Value[]) => Value;

export interface UserFunction {
  readonly name: string;
  readonly at: number;
  readonly result: Type;
  readonly precision: Precision | undefined;
  params: readonly (Parameter & { readonly variable: Variable })[];
  hasPrototype: boolean;
  body: readonly Statement[] | undefined;
  /** Each with the place of a call. */
  readonly callees: Map<UserFunction, number>;
}

/** What holds of an expression if it does of any part. */
export const Trait = {
  /** It may be evaluated only where the source does so. */
  Guarded: 1,
  /** It has more than constants and the indices of loops, and so is no index in WebGL 1. */
  Dynamic: 2,
  /** It has more than constants, uniforms and globals, and so initializes no global. */
  Late: 4,
  /** It assigns, or calls what may. */
  Changes: 8,
} as const;

export const HAS_EFFECTS = Trait.Guarded | Trait.Dynamic | Trait.Late | Trait.Changes;

interface Details {
  constant: Constant;
  variable: Variable;
  /** Of the first argument, by the second: an element, a column, a lane or a member. */
  part: undefined;
  swizzle: readonly number[];
  /** An operator, a constructor or a built-in function. Without `params`, it takes values. */
  apply: { readonly build: Build; readonly operator?: string; readonly params?: readonly Parameter[] };
  call: UserFunction;
  /** With `build`, the target is also the first operand. */
  assign: { readonly build?: Build; readonly operator: string; readonly givesOld?: boolean };
  choose: '?' | '&&' | '||';
  sequence: undefined;
}

export interface Node<Kind extends keyof Details> {
  readonly kind: Kind;
  readonly detail: Details[Kind];
  readonly type: Type;
  /** At which it is computed. Undefined if its consumer decides. */
  readonly precision: Precision | undefined;
  readonly args: readonly Expression[];
  readonly traits: number;
  readonly depth: number;
}

export type Expression = { [Kind in keyof Details]: Node<Kind> }[keyof Details];

export function node<Kind extends keyof Details>(
  kind: Kind,
  detail: Details[Kind],
  type: Type,
  precision: Precision | undefined,
  args: readonly Expression[] = NONE,
  ownTraits = 0,
): Expression {
  let traits = ownTraits;
  let depth = 0;
  for (let i = 0; i < args.length; i++) {
    traits |= args[i].traits;
    depth = Math.max(depth, args[i].depth + 1);
  }
  return { kind, detail, type, precision, args, traits, depth } as Expression;
}

export function highestPrecision(operands: readonly Expression[]): Precision | undefined {
  let highest: Precision | undefined;
  for (const { type, precision } of operands) {
    if (precision === undefined || type.scalar === BOOL) continue;
    if (highest === undefined || highest === 'lowp' || precision === 'highp') highest = precision;
  }
  return highest;
}

/** The variable that it is, or is a part of. */
export function rootOf(expression: Expression): Variable | undefined {
  let root = expression;
  while (root.kind === 'part' || root.kind === 'swizzle') root = root.args[0];
  return root.kind === 'variable' ? root.detail : undefined;
}

export interface Case {
  readonly labels: number[];
  isDefault: boolean;
  readonly body: Statement[];
}

export interface Loop {
  readonly kind: 'loop';
  readonly testsFirst: boolean;
  readonly test: Expression | undefined;
  readonly step: Expression | undefined;
  readonly body: readonly Statement[];
}

/** Scopes are gone, so a block is only its statements. */
export type Statement =
  | { readonly kind: 'evaluate'; readonly value: Expression }
  | { readonly kind: 'declare'; readonly variable: Variable; readonly value: Expression | undefined }
  | { readonly kind: 'if'; readonly test: Expression; readonly arms: readonly (readonly Statement[])[] }
  | { readonly kind: 'switch'; readonly selector: Expression; readonly cases: readonly Case[] }
  | Loop
  | { readonly kind: 'return'; readonly value: Expression | undefined }
  | { readonly kind: 'break' | 'continue' | 'discard' };

/** For a member of a struct. */
export function precisionDecorations(precision: Precision | undefined): Decoration[] {
  if (precision === undefined) return [];
  return [decoration(Essl.Precision, precision), ...(precision === 'highp' ? [] : [decoration('RelaxedPrecision')])];
}
