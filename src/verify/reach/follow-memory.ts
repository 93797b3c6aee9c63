/** Follows terms through memory, and makes one for each scalar that is read from the input. */
import type { Data } from '../../ir/bits.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { partOf } from '../../ir/ops/evaluators.ts';
import * as Op from '../../ir/ops/index.ts';
import { I32, type Type } from '../../ir/types.ts';
import { mixWide } from '../inputs/hash.ts';
import { BufferMemory } from '../interpreter/buffer.ts';
import { type Layout, partLayout, partOffset } from '../interpreter/layout.ts';
import { LocalMemory, type Memory, type Pointer } from '../interpreter/memory.ts';
import type { Program } from '../interpreter/program.ts';
import { extentOf, pointerFrom } from '../interpreter/semantics/memory.ts';
import { demandThat, type Scalar, type Term } from './terms.ts';
import type { Follow, Shadow } from './trace.ts';

/** A larger value is moved with no terms. */
const MAX_SIZE = 1024;

/** Undefined for an instruction that is no access to memory. */
export function followMemory(inst: Instruction, program: Program): Follow | undefined {
  const { op, operands, literals } = inst;
  const slots = program.slotsOf(operands);
  const result = program.slotOf(inst);
  const pointerAt = ({ invocation }: Shadow, index: number): Pointer =>
    pointerFrom(invocation.registers[slots[index]], operands[index].type, invocation);

  if (program.promoted.has(op === Op.Variable ? inst : operands[0])) {
    const [to, from] = op === Op.Store ? slots : [result, slots[0]];
    return ({ registers }) => {
      registers[to] = op === Op.Variable ? undefined : registers[from];
    };
  }
  if (op === Op.Access) {
    return (shadow) => {
      const isFixed = slots.every((slot) => shadow.registers[slot] === undefined);
      shadow.registers[result] = isFixed ? undefined : offsetOf(shadow, pointerAt(shadow, 0), slots, inst);
    };
  }
  if (op === Op.Load || op === Op.UniformLoad || (Op.ATOMICS.has(op) && op !== Op.AtomicStore)) {
    if (inst.type.isHandle) return () => undefined;
    return (shadow) => {
      for (let i = 1; i < slots.length; i++) shadow.observe(shadow.registers[slots[i]]);
      const value = shadow.invocation.registers[result];
      shadow.registers[result] = loaded(shadow, pointerAt(shadow, 0), value, shadow.registers[slots[0]]);
    };
  }
  if (op === Op.Store) return (shadow) => stored(shadow, pointerAt(shadow, 0), shadow.registers[slots[1]], literals[0]);
  if (op !== Op.Copy) return undefined;
  return (shadow) => {
    const source = pointerAt(shadow, 1);
    if (!source.isValid || source.layout.size > MAX_SIZE) return;
    stored(shadow, pointerAt(shadow, 0), loaded(shadow, source, source.load(), shadow.registers[slots[1]]));
  };
}

function offsetOf(shadow: Shadow, base: Pointer, slots: readonly number[], { operands }: Instruction): number {
  const args = slots.map((slot, at) => (at === 0 ? 0 : (shadow.invocation.registers[slot] as Scalar)));
  const sources = slots.map((slot) => shadow.termOf(shadow.registers[slot]));
  if (sources[0]?.origin.kind !== 'offset') sources[0] = undefined;
  const strides = [1];
  for (let at = 1, { layout } = base; at < slots.length; layout = partLayout(layout, Number(args[at++]))) {
    strides.push(layout.stride);
    if (sources[at] === undefined || Number(args[at]) < extentOf(layout, operands[0].type, shadow.invocation)) continue;
    const { count } = layout;
    const demand = demandThat(([index]) => Number(index) < count, operands[at].type, [args[at]], [sources[at]]);
    demand.term.pc = shadow.pc;
    shadow.trace.overruns.push({ ...demand, guard: shadow.guard });
  }
  const offset = shadow.add({ kind: 'offset', strides }, I32, 0, args, sources);
  shadow.observe(offset);
  return offset;
}

function loaded(shadow: Shadow, { memory, address, layout, isValid }: Pointer, value: Data, offset: Data): Data {
  if (!isValid || layout.size > MAX_SIZE) return undefined;
  const place = shadow.termOf(offset);
  const known = shadow.trace.memories.get(memory);
  const read = (at: number, part: Layout, data: Data): Data => {
    if (part.count > 0) {
      const parts = new Array<Data>(part.count);
      for (let i = 0; i < part.count; i++)
        parts[i] = read(at + partOffset(part, i), partLayout(part, i), partOf(data, i));
      return parts;
    }
    if (!part.type.isScalar) return undefined;
    const bits = data as Scalar;
    const index = known?.get(at);
    // Whoever wrote last may not have been followed.
    if (index !== undefined && shadow.termOf(index)?.value === bits) return index;
    const input = known?.has(at) ? undefined : fromInput(shadow, memory, at, part.type, bits, place);
    return input ?? (place && shadow.add({ kind: 'opaque' }, part.type, bits, [0], [place]));
  };
  return read(address, layout, value);
}

function fromInput(
  shadow: Shadow,
  memory: Memory,
  address: number,
  type: Type,
  bits: Scalar,
  place?: Term,
): number | undefined {
  if ((memory instanceof LocalMemory && memory.key === 0) || bits === undefined) return undefined;
  const { inputs } = shadow.invocation.run;
  if (memory instanceof BufferMemory) {
    const chosen = inputs.choices.get(mixWide(memory.key, address));
    if (chosen?.bits !== bits) return undefined;
    const origin = {
      kind: 'input',
      choice: { key: chosen.key, type, bits, slope: 1, limit: undefined },
      cell: { buffer: memory.key, address },
    } as const;
    return shadow.add(origin, type, bits, [0], [place?.origin.kind === 'offset' ? place : undefined]);
  }
  inputs.latest = undefined;
  memory.read(address, type);
  return fromLatestChoice(shadow, type, bits);
}

/** A term for a value that the input has just made up, if it has. */
export function fromLatestChoice(shadow: Shadow, type: Type, bits: Scalar): number | undefined {
  const choice = shadow.invocation.run.inputs.latest;
  return choice && shadow.add({ kind: 'input', choice }, type, bits, [], []);
}

function stored(shadow: Shadow, { memory, address, layout, isValid }: Pointer, indices: Data, mask = -1): void {
  const { memories } = shadow.trace;
  if (memory.key !== 0 || !(memory instanceof LocalMemory)) shadow.observe(indices);
  if (!isValid || layout.size > MAX_SIZE) return;
  const known = memories.get(memory) ?? new Map<number, number | undefined>();
  memories.set(memory, known);
  const write = (at: number, part: Layout, data: Data): void => {
    if (part.count === 0) known.set(at, data as number | undefined);
    for (let i = 0; i < part.count; i++)
      if ((mask >> i) & 1) write(at + partOffset(part, i), partLayout(part, i), partOf(data, i));
  };
  write(address, layout, indices);
}
