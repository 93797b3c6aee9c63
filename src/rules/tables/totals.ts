/** WGSL's total ops. Where the plain op is defined the two agree, and the other tables know the plain one. */
import { NoNaN } from '../../analysis/float-freedom.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import { type Rule, rule } from '../pattern.ts';
import {
  anyValue,
  type Binary,
  fclamp,
  fle,
  flt,
  ine,
  sclamp,
  sdiv,
  sle,
  slt,
  smoothstep,
  srem,
  type Ternary,
  uclamp,
  udiv,
  ule,
  umod,
  word,
} from '../vocabulary.ts';

const { a, b, c } = anyValue;

const division = (op: OpInfo): Binary => word(op, ['result', 'result']);
const bounded = (op: OpInfo): Ternary => word(op, ['result', 'result', 'result']);

export const totals: Rule[] = [
  rule(division(Op.UDivTotal)(a, b), udiv(a, b), { when: ine(b, 0) }),
  rule(division(Op.UModTotal)(a, b), umod(a, b), { when: ine(b, 0) }),
  ...[slt(0, b), slt(b, -1)].flatMap((when) => [
    rule(division(Op.SDivTotal)(a, b), sdiv(a, b), { when }),
    rule(division(Op.SRemTotal)(a, b), srem(a, b), { when }),
  ]),
  ...[Op.UDivTotal, Op.SDivTotal].map((op) => rule(division(op)(a, 0), a)),
  ...[Op.UModTotal, Op.SRemTotal].flatMap((op) => [rule(division(op)(a, 0), 0), rule(division(op)(a, a), 0)]),

  rule(bounded(Op.UClampTotal)(a, b, c), uclamp(a, b, c), { when: ule(b, c) }),
  rule(bounded(Op.SClampTotal)(a, b, c), sclamp(a, b, c), { when: sle(b, c) }),
  // With `NoNaN`, the bounds need only be in order where both are numbers.
  ...[0, NoNaN].flatMap((needs) => [
    rule(bounded(Op.FClampTotal)(a, b, c), fclamp(a, b, c), { when: fle(b, c), needs }),
    rule(bounded(Op.SmoothStepTotal)(a, b, c), smoothstep(a, b, c), { when: flt(a, b), needs }),
  ]),
];
