/** Loads and stores by slot. They reach the cells that input and output variables do. */
import { type Data, floatFormat } from '../../../ir/bits.ts';
import { builtInOf, decorationNumber } from '../../../ir/decorations.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { isDefined, partOf } from '../../../ir/ops/evaluators.ts';
import * as Op from '../../../ir/ops/index.ts';
import { allOps, type OpInfo } from '../../../ir/ops/op.ts';
import type { Invocation } from '../invocation.ts';
import { Pointer } from '../memory.ts';
import type { ProgramMap } from '../program-map.ts';
import { locationAddress, VERTEX_STRIDE } from '../slots.ts';
import { type Meaning, type Semantics, single } from './define.ts';
import { loadFrom, storeTo } from './memory.ts';
import { interpolated, POSITIONS, type Position } from './stage.ts';

/** No interface has as many components. */
const OFFSET_LIMIT = 2 ** 10;

function slotPointer(
  inst: Instruction,
  { layouts, stageSlots }: ProgramMap,
): (args: readonly Data[], invocation: Invocation) => Pointer {
  const { mode, isArrayed, offset } = Op.slotAccess(inst.op) as Op.SlotAccess;
  const [location, component] = inst.literals;
  const builtIn = builtInOf(inst);
  const type = Op.typeMoved(inst);
  const start =
    builtIn === undefined
      ? locationAddress(location, decorationNumber(inst, 'Index'))
      : stageSlots.namedAddress(builtIn);
  const layout = builtIn === undefined ? layouts.inLocations(type, start) : layouts.packed(type);
  return (args, invocation) => {
    const { storage } = invocation.run;
    const memory = mode === 'in' ? storage.inputsOf(invocation) : storage.outputsOf(invocation);
    const further = Number(args[offset]) < OFFSET_LIMIT ? Number(args[offset]) : Number.NaN;
    return new Pointer(memory, start + component + further + (isArrayed ? Number(args[0]) * VERTEX_STRIDE : 0), layout);
  };
}

const access: Meaning = single((inst, program) => {
  const pointerFor = slotPointer(inst, program);
  return (args, invocation) => {
    const pointer = pointerFor(args, invocation);
    if (inst.type.kind === 'void') {
      storeTo(pointer, args.at(-1), invocation);
      return undefined;
    }
    const value = loadFrom(pointer, invocation);
    if (inst.op !== Op.LoadInterpolatedInput) return value;
    const position = partOf(args[0], 0) as number | undefined;
    return position === undefined ? undefined : interpolated(value, inst.type.width, floatFormat(32).decode(position));
  };
});

/** The model has one dimension of position, which is the first weight. */
function barycentric(position: Position): Meaning {
  return single(
    ({ operands }) =>
      (args) =>
        isDefined(args) ? [floatFormat(32).encode(position(args[0], operands[0]?.type.width)), 0] : undefined,
  );
}

const barycentricAs = (op: OpInfo): Meaning => barycentric(POSITIONS.get(op) as Position);

export const STAGE_IO: Semantics = [
  ...allOps().flatMap((op) => (Op.slotAccess(op) === undefined ? [] : [[op, access] as const])),
  [Op.Barycentric, barycentric(() => 0)],
  [Op.BarycentricAtCentroid, barycentricAs(Op.InterpolateAtCentroid)],
  [Op.BarycentricAtSample, barycentricAs(Op.InterpolateAtSample)],
  [Op.BarycentricAtOffset, barycentricAs(Op.InterpolateAtOffset)],
];
