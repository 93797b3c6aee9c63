/** Statements and module-scope declarations. */
import { type Call, type Expression, isSame, type Name, not, type Word } from './expression.ts';

export type Statement =
  | Local
  | Update
  | If
  | Switch
  | Loop
  | For
  /** Evaluates a value and drops it. */
  | { readonly kind: 'ignore'; readonly value: Expression }
  /** Ends a `continuing` block. */
  | { readonly kind: 'break if'; readonly value: Expression }
  | { readonly kind: 'return'; readonly value: Expression | undefined }
  | { readonly kind: 'break' | 'continue' | 'discard' };

/** With a type, a value or both, as the language wants. */
export interface Local {
  readonly kind: 'let' | 'var';
  readonly name: Name;
  readonly type: Expression | undefined;
  readonly value: Expression | undefined;
}

/** What may also be the last part of a `for`. */
export type Update = Assignment | Call;

export interface Assignment {
  readonly kind: 'assignment';
  readonly place: Expression;
  /** Without the `=`. */
  readonly operator: string;
  /** Undefined for `++` and `--`. */
  readonly value: Expression | undefined;
}

export interface If {
  readonly kind: 'if';
  readonly condition: Expression;
  readonly body: Statement[];
  readonly otherwise: Statement[];
}

export interface Switch {
  readonly kind: 'switch';
  readonly selector: Expression;
  readonly signed: boolean;
  readonly cases: readonly Case[];
}

/** It does not fall through. */
export interface Case {
  /** None for the default. */
  readonly labels: readonly number[];
  readonly body: readonly Statement[];
}

export interface Loop {
  readonly kind: 'loop';
  readonly body: readonly Statement[];
  /** Runs after the body and after each `continue`. */
  readonly continuing: readonly Statement[];
}

/** With no step it is a `while`, and has no start either. */
export interface For {
  readonly kind: 'for';
  readonly start: Local | undefined;
  readonly condition: Expression;
  readonly step: Update | undefined;
  readonly body: readonly Statement[];
}

export type Declaration = Global | Struct | FunctionDeclaration;

/** A binding, a location, a stage, or some such qualifier. */
export interface Attribute {
  readonly name: string;
  readonly args: readonly Expression[];
}

export interface Global {
  readonly kind: 'global';
  readonly attributes: readonly Attribute[];
  readonly keyword: Word;
  readonly name: Name;
  readonly type: Expression | undefined;
  readonly value: Expression | undefined;
}

export interface Typed {
  readonly attributes: readonly Attribute[];
  readonly type: Expression;
}

export interface Struct {
  readonly kind: 'struct';
  readonly name: Name;
  readonly members: readonly (Typed & { readonly name: string })[];
}

export interface Parameter extends Typed {
  readonly name: Name;
}

export interface FunctionDeclaration {
  readonly kind: 'function';
  readonly attributes: readonly Attribute[];
  readonly name: Name;
  readonly params: readonly Parameter[];
  readonly result: Typed | undefined;
  readonly body: readonly Statement[];
}

const COMPOUND = new Set(['+', '-', '*', '/', '%', '&', '|', '^', '<<', '>>']);

/** As `+=` or `++` where it can be. `commutes` says that of the value's operator. */
export function assignment(place: Expression, value: Expression, isInteger: boolean, commutes: boolean): Assignment {
  if (value.kind === 'binary' && COMPOUND.has(value.operator)) {
    const { left, operator, right } = value;
    const other = isSame(left, place) ? right : commutes && isSame(right, place) ? left : undefined;
    const isStep =
      isInteger && other?.kind === 'literal' && other.text === '1' && (operator === '+' || operator === '-');
    if (other !== undefined) return { kind: 'assignment', place, operator, value: isStep ? undefined : other };
  }
  return { kind: 'assignment', place, operator: '', value };
}

export function ifStatement(condition: Expression, body: Statement[], otherwise: Statement[] = []): If {
  if (body.length === 0 && otherwise.length > 0) return ifStatement(not(condition), otherwise);
  return { kind: 'if', condition, body, otherwise };
}

export function blocksOf(statement: Statement): readonly (readonly Statement[])[] {
  if (statement.kind === 'if') return [statement.body, statement.otherwise];
  if (statement.kind === 'switch') return statement.cases.map(({ body }) => body);
  if (statement.kind === 'loop') return [statement.body, statement.continuing];
  return statement.kind === 'for' ? [statement.body] : [];
}

/** The `if` that is all of its `else`. */
export function elseIf({ otherwise }: If): If | undefined {
  return otherwise.length === 1 && otherwise[0].kind === 'if' ? otherwise[0] : undefined;
}

/** Drops a jump that ends the statements, where control would go the same way without it. */
export function dropFinal(jump: 'break' | 'continue' | 'return', statements: Statement[]): void {
  const last = statements.at(-1);
  if (last?.kind === jump) statements.pop();
  if (last?.kind !== 'if') return;
  dropFinal(jump, last.body);
  dropFinal(jump, last.otherwise);
  statements[statements.length - 1] = ifStatement(last.condition, last.body, last.otherwise);
}

/** Whether a compiler that looks at no value sees that control cannot run past the statements. */
export function returns(statements: readonly Statement[]): boolean {
  const last = statements.at(-1);
  switch (last?.kind) {
    case 'if':
      return returns(last.body) && returns(last.otherwise);
    case 'switch':
      return last.cases.every(({ body }) => returns(body) && !breaks(body));
    case 'loop':
      return !breaks(last.body) && !breaks(last.continuing);
    default:
      return last?.kind === 'return';
  }
}

function breaks(statements: readonly Statement[]): boolean {
  return statements.some((statement) =>
    statement.kind === 'if'
      ? breaks(statement.body) || breaks(statement.otherwise)
      : statement.kind === 'break' || statement.kind === 'break if',
  );
}
