/** The tables of operators and built-in functions, from the side of the ops. */
import * as Op from '../../../ir/ops/index.ts';
import type { OpInfo } from '../../../ir/ops/op.ts';
import { ATOMIC_FUNCTIONS, BUILTIN_FUNCTIONS } from '../functions.ts';
import { BINARY_OPERATORS, type OpsByClass, PLAIN_FORMS, UNARY_OPERATORS } from '../operators.ts';

export interface Spelling {
  readonly form: 'unary' | 'binary' | 'function' | 'subgroup' | 'atomic';
  /** By the op's literal, if it has one. */
  readonly names: string[];
  /** Of an op that WGSL has for only one of `i32` and `u32`. */
  readonly signed: boolean | undefined;
  /** How many of the first arguments have the generic type. */
  readonly generic: number;
}

const table = new Map<OpInfo, Spelling>();

export const SPELLINGS: ReadonlyMap<OpInfo, Spelling> = table;

function add(form: Spelling['form'], name: string, ops: OpsByClass, generic: number, literal = 0): void {
  for (const op of Object.values(ops)) {
    const signed = (op === ops.i) === (op === ops.u) ? undefined : op === ops.i;
    const spelling = table.get(op) ?? { form, names: [], signed, generic };
    spelling.names[literal] = name;
    table.set(op, spelling).set(PLAIN_FORMS.get(op) ?? op, spelling);
  }
}

for (const [name, ops] of Object.entries(UNARY_OPERATORS)) add('unary', name, ops, 1);
for (const [name, ops] of Object.entries(BINARY_OPERATORS)) add('binary', name, ops, /<<|>>/.test(name) ? 1 : 2);
for (const [name, ops] of ATOMIC_FUNCTIONS) add('atomic', name, ops, 0);
for (const { name, ops, family, params, literals } of BUILTIN_FUNCTIONS.values()) {
  const generic = params.filter((param) => /^([TVStMQ]|V3)$/.test(param)).length;
  add(family === 'subgroup' ? family : 'function', name, ops, generic, literals[0]);
}
for (const op of [Op.FScale, Op.MatScale, Op.MatVec, Op.VecMat, Op.MatMul]) add('binary', '*', { f: op }, 2);
add('binary', '+', { f: Op.MatAdd }, 2);
add('binary', '-', { f: Op.MatSub }, 2);
add('function', 'round', { f: Op.Round }, 1);
add('function', 'min', { f: Op.NMin }, 2);
add('function', 'max', { f: Op.NMax }, 2);
add('function', 'clamp', { f: Op.NClamp }, 3);
