/**
 * Computes vectors and matrices one scalar at a time.
 *
 *     %s = fadd %a, %b          %s0 = fadd %a0, %b0;  %s1 = fadd %a1, %b1
 *     %d = dot %s, %s           %d = fadd (fmul %s0, %s0), (fmul %s1, %s1)
 *
 * A composite is built only for a user that needs it whole, such as a store, and a lane that
 * nothing reads is not computed. `keep` names the ops that stay as they are.
 *
 * Unless it is exact, `dot` sums from the last lane, as Mesa's does. Mesa computes `cross` with `fma`, so `cross(a, a)`
 * can leave a residue that `normalize` accepts, where separate products give zero and then NaN. `keep=[cross]` leaves
 * that to the driver.
 */
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import { opNames } from '../../ir/ops/op.ts';
import { member, structOf } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';
import { functionPass } from '../../passes/pass.ts';
import { FORMULAS } from './formulas.ts';
import { removeUnusedArithmetic, Scalarizer, times } from './scalarizer.ts';

export const aluToScalar = functionPass(
  {
    name: 'alu-to-scalar',
    summary: 'Computes vectors and matrices one scalar at a time, but for the ops in `keep`.',
    defaults: { keep: [] as readonly string[] },
    choices: { keep: opNames() },
  },
  (func, { module, floatMode }, { keep }) => {
    const scalarizer = new Scalarizer(module);
    let progress = false;
    walk(func.body, (inst) => {
      if (isWide(inst) && !keep.includes(inst.op.name)) {
        scalarizer.replacing(inst).isExact = floatMode === 'exact' || inst.has(Flag.Exact);
        inst.replaceWith(scalarizer.assemble(inst.type, scalarsOf(inst, scalarizer)));
        progress = true;
      } else if (progress) scalarizer.forward(inst);
    });
    if (progress) removeUnusedArithmetic(func.body);
    return progress;
  },
);

/** Lanewise ops that give a struct of two results. */
const PAIRS = new Set<OpInfo>([Op.Modf, Op.Frexp, Op.IAddCarry, Op.ISubBorrow, Op.UMulExtended, Op.SMulExtended]);

/** Whether it is arithmetic on more than one lane that this pass can take apart. */
export function isWide(inst: Instruction): boolean {
  const { op, type, operands } = inst;
  if (inst.has(Flag.Pinned)) return false;
  if (op.lanewise) return type.kind === 'vector' || type.kind === 'matrix';
  if (op === Op.Bitcast) return type.kind === 'vector' && type.lanes === operands[0].type.lanes;
  return op.evaluator !== undefined && (FORMULAS.has(op) || (PAIRS.has(op) && operands[0].type.lanes > 1));
}

function scalarsOf({ op, type, operands, literals }: Instruction, s: Scalarizer): readonly Value[] {
  const formula = FORMULAS.get(op);
  if (formula !== undefined) return formula(s, operands);
  const inLane = (lane: number): Value[] => operands.map((operand) => s.lane(operand, lane));
  if (type.kind === 'vector') {
    return times(type.lanes, (lane) => s.emitAs(type.scalar, op === Op.FScale ? Op.FMul : op, inLane(lane), literals));
  }
  if (type.kind === 'matrix') {
    const [chosen, other] = operands.slice(1).map((matrix) => s.columns(matrix).flat());
    return chosen.map((cell, index) => s.apply(Op.Select, operands[0], cell, other[index]));
  }
  const pairType = structOf(type.members.map((half) => member(half.type.scalar)));
  const pairs = times(operands[0].type.lanes, (lane) => s.emitAs(pairType, op, inLane(lane)));
  return [0, 1].flatMap((half) => pairs.map((pair) => s.extract(pair, [half])));
}
