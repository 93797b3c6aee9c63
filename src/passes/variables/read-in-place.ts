/**
 * Reads read-only memory where it is, instead of from a function variable that is a copy of it.
 *
 *     %all = load %ubo.lights
 *     store %t, %all
 *     %x = load %t[%i]                %x = load %ubo.lights[%i]
 *
 * The copy may have been taken apart and put together again on the way, as compilers do to change
 * its layout. It must be the variable's only write, and come before every read.
 */
import { accessesOf, isPlainAccess, isReadOnly, rootOf, stepsOf, typeAt } from '../../analysis/pointers.ts';
import { Builder } from '../../ir/builder.ts';
import { type ConstantPool, constantIndex } from '../../ir/constants.ts';
import { type Instruction, isInstruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';
import { functionPass } from '../pass.ts';
import { removeWithPaths, variablesIn, writes } from './variables.ts';

export const readInPlace = functionPass(
  { name: 'read-in-place', summary: 'Reads read-only memory where it is, instead of from a local copy of it.' },
  (func, { module }) => {
    const copies = variablesIn(func.body).flatMap((variable) => copyHeldBy(module.constants, variable) ?? []);
    if (copies.length === 0) return false;
    const order = new Map<Instruction, number>();
    walk(func.body, (inst) => order.set(inst, order.size));
    const dominates = (write: Instruction, load: Instruction): boolean =>
      (order.get(write) as number) < (order.get(load) as number) && write.region?.contains(load.region) === true;

    const builder = new Builder(module);
    const safe = copies.filter(({ write, loads }) => loads.every((load) => dominates(write, load)));
    for (const { variable, origin, loads } of safe) {
      for (const load of loads) {
        load.setOperand(
          0,
          builder.replacing(load).access(origin.root, [...origin.steps, ...stepsOf(load.operands[0])]),
        );
      }
      removeWithPaths(variable);
    }
    return safe.length > 0;
  },
);

/** A place in read-only memory. */
interface Origin {
  readonly root: Value;
  readonly steps: readonly Value[];
}

interface Copy {
  readonly variable: Instruction;
  readonly write: Instruction;
  readonly origin: Origin;
  readonly loads: readonly Instruction[];
}

function copyHeldBy(pool: ConstantPool, variable: Instruction): Copy | undefined {
  const others = accessesOf(variable)?.filter(({ op }) => op !== Op.Access) ?? [];
  const loads = others.filter(({ op }) => op === Op.Load);
  const write = others.find((access) => writes(access, variable));
  if (write?.operands[0] !== variable || write.literals.length > 0 || loads.length !== others.length - 1)
    return undefined;
  const origin = write.op === Op.Copy ? placeRead(write, write.operands[1]) : originOf(pool, write.operands[1]);
  if (origin === undefined) return undefined;
  const type = typeAt(origin.root.type.element, origin.steps);
  const hasSameTypes = loads.every((load) => typeAt(type, stepsOf(load.operands[0])).signless === load.type);
  return hasSameTypes ? { variable, write, origin, loads } : undefined;
}

function placeRead(read: Instruction, pointer: Value): Origin | undefined {
  if (!isReadOnly(pointer) || !isPlainAccess(read) || pointer.type.mode === 'handle') return undefined;
  const isFlat = pointer.op !== Op.Access || (pointer as Instruction).operands[0].op !== Op.Access;
  return isFlat && !pointer.has(Flag.NonUniform) ? { root: rootOf(pointer), steps: stepsOf(pointer) } : undefined;
}

/** The place that holds the same as `value`, part for part. */
function originOf(pool: ConstantPool, value: Value, budget = MAX_DEPTH): Origin | undefined {
  if (!isInstruction(value) || value.has(Flag.Pinned) || budget === 0) return undefined;
  const { op, operands, literals, type } = value;
  if (op === Op.Load) return placeRead(value, operands[0]);
  if (op !== Op.Extract && op !== Op.CopyLogical && (op !== Op.Construct || operands.length !== type.count))
    return undefined;
  const first = originOf(pool, operands[0], budget - 1);
  if (first === undefined || op === Op.CopyLogical) return first;
  if (op === Op.Extract)
    return { root: first.root, steps: [...first.steps, ...literals.map((index) => pool.i32(index))] };

  const whole = { root: first.root, steps: first.steps.slice(0, -1) };
  const { kind, count } = typeAt(whole.root.type.element, whole.steps);
  if (kind !== type.kind || count !== type.count) return undefined;
  const isInOrder = operands.every((part, i) => isPart(i === 0 ? first : originOf(pool, part, budget - 1), whole, i));
  return isInOrder ? whole : undefined;
}

/** Bounds the search through values. */
const MAX_DEPTH = 8;

function isPart(part: Origin | undefined, { root, steps }: Origin, index: number): boolean {
  if (part?.root !== root || part.steps.length !== steps.length + 1) return false;
  return constantIndex(part.steps[steps.length]) === index && steps.every((step, i) => step === part.steps[i]);
}
