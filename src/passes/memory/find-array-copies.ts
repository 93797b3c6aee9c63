/**
 * Makes one copy of an array that is copied element by element.
 *
 *     store %a[0], (load %b[0])
 *     store %a[1], (load %b[1])       copy %a, %b
 *
 * The copy stands where the last element was written, so from the first read on nothing may change
 * the source, and from the first write on nothing else may touch what has been written. Elements
 * come in order, each by a load and a store or by a copy, which lets nested arrays fold up.
 */
import { alias, isUnchangedBetween, mayRead, mayWrite } from '../../analysis/alias.ts';
import { Builder } from '../../ir/builder.ts';
import { constantIndex } from '../../ir/constants.ts';
import { type Instruction, producedBy } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { Effect } from '../../ir/ops/op.ts';
import { isPlainAccess, isReadOnly, parentType, rootOf, stepsOf } from '../../ir/pointers.ts';
import type { Region } from '../../ir/region.ts';
import type { Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { pathAlong } from '../../simplify/memory-rewrites.ts';
import { functionPass } from '../pass.ts';

export const findArrayCopies = functionPass(
  { name: 'find-array-copies', summary: 'Makes one copy of an array that is copied element by element.' },
  (func, { module }) => findInRegion(new Builder(module), func.body),
);

const MAX_OPEN_RUNS = 8;
/** How far a store may be from the load that feeds it. */
const MAX_DISTANCE = 256;

interface Element {
  readonly pointer: Value;
  readonly array: Type;
  readonly index: number;
}

/** The copies so far of elements 0, 1, … of one array to another. */
interface Run {
  readonly to: Element;
  readonly from: Element;
  readonly writes: Instruction[];
}

function findInRegion(builder: Builder, region: Region): boolean {
  let runs: Run[] = [];
  let progress = false;
  for (let inst = region.first; inst !== undefined; inst = inst.next) {
    for (const nested of inst.regions) if (findInRegion(builder, nested)) progress = true;
    if (!inst.op.isConstruct && !inst.op.has(Effect.Reads | Effect.Writes)) continue;
    let current: Instruction | undefined = inst;
    while (current !== undefined) {
      const access: Instruction = current;
      const step = runOfOne(access);
      const continued = step && runs.find((run) => continues(run, step));
      if (runs.length > 0) runs = runs.filter((run) => run === continued || !isBrokenBy(run, access));
      if (continued !== undefined) continued.writes.push(access);
      else if (step?.to.index === 0 && runs.length < MAX_OPEN_RUNS) runs.push(step);
      const whole = runs.find((run) => run.writes.length === run.to.array.count);
      if (whole !== undefined) {
        runs = runs.filter((run) => run !== whole);
        progress = true;
      }
      current = whole && replaceRun(builder, whole);
    }
  }
  return progress;
}

/** The instruction as a copy from an element of one array to the same element of another, if it is one. */
function runOfOne(write: Instruction): Run | undefined {
  if ((write.op !== Op.Store && write.op !== Op.Copy) || write.literals.length > 0) return undefined;
  const [destination, operand] = write.operands;
  const { mode } = destination.type;
  const load = write.op === Op.Store ? producedBy(operand, Op.Load) : undefined;
  const source = write.op === Op.Copy ? operand : load?.operands[0];
  if (source === undefined || (mode !== 'function' && mode !== 'private') || source.type.mode === 'global')
    return undefined;
  const to = elementAt(destination);
  const from = to && elementAt(source);
  if (to === undefined || from?.array !== to.array || from.index !== to.index || !isPlainAccess(write))
    return undefined;
  if (load !== undefined && !(isPlainAccess(load) && isUnchangedBetween(source, load, write, MAX_DISTANCE)))
    return undefined;
  return alias(rootOf(destination), rootOf(source)) === 'no' ? { to, from, writes: [write] } : undefined;
}

function elementAt(pointer: Value): Element | undefined {
  const array = parentType(pointer);
  const index = array?.kind === 'array' ? constantIndex(stepsOf(pointer).at(-1) as Value) : undefined;
  return array === undefined || index === undefined || index >= array.count ? undefined : { pointer, array, index };
}

function continues(run: Run, step: Run): boolean {
  return step.to.index === run.writes.length && areSiblings(run.to, step.to) && areSiblings(run.from, step.from);
}

function areSiblings({ pointer: a }: Element, { pointer: b }: Element): boolean {
  const [stepsA, stepsB] = [stepsOf(a), stepsOf(b)];
  if (rootOf(a) !== rootOf(b) || stepsA.length !== stepsB.length) return false;
  return stepsA.every((step, i) => step === stepsB[i] || i === stepsA.length - 1);
}

function isBrokenBy({ to, from, writes }: Run, inst: Instruction): boolean {
  const destination = rootOf(to.pointer);
  if (mayRead(inst, destination) || (!isReadOnly(from.pointer) && mayWrite(inst, rootOf(from.pointer)))) return true;
  if (!mayWrite(inst, destination)) return false;
  // Writing inside a later element is harmless, as the run will overwrite it or count it in.
  if (inst.op !== Op.Store && inst.op !== Op.Copy) return true;
  const [steps, written] = [stepsOf(to.pointer), stepsOf(inst.operands[0])];
  if (rootOf(inst.operands[0]) !== destination || written.length <= steps.length) return true;
  return !steps.every((step, i) =>
    i < steps.length - 1 ? step === written[i] : (constantIndex(written[i]) ?? 0) >= writes.length,
  );
}

function replaceRun(builder: Builder, { to, from, writes }: Run): Instruction {
  builder.replacing(writes[writes.length - 1]);
  const arrays = [to, from].map(({ pointer }) => pathAlong(builder, pointer, stepsOf(pointer).length - 1));
  const copy = builder.emit(Op.Copy, arrays);
  for (const write of writes) write.remove();
  return copy;
}
