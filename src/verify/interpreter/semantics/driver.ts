/** The driver's tables, descriptors and framebuffer, and the counters of a geometry shader. */
import { resumeFunctionsOf, type TableEntry } from '../../../analysis/driver-state.ts';
import type { Data } from '../../../ir/bits.ts';
import { isDefined } from '../../../ir/ops/evaluators.ts';
import * as Op from '../../../ir/ops/index.ts';
import { opNamed } from '../../../ir/ops/op.ts';
import { hashText, mix } from '../../inputs/hash.ts';
import { Abandoned } from '../abandoned.ts';
import type { Invocation } from '../invocation.ts';
import { generate, LocalMemory, Pointer } from '../memory.ts';
import { type Meaning, type Semantics, single } from './define.ts';
import { BLOCK_QUERIES } from './explicit-memory.ts';
import { emitVertex, endPrimitive } from './stage.ts';

const FRAMEBUFFER = hashText('framebuffer');

/** A load reads the entry in which its literal offset lies. */
const loadTable: Meaning = single(({ type, literals: [table, start] }, { layouts, driverSetup }) => {
  const holds = (entry: TableEntry): boolean =>
    entry.table === table && start >= entry.offset && start < entry.offset + entry.size;
  const entry = driverSetup.tables.find(holds);
  const op = opNamed(entry?.name ?? '');
  const query = op && BLOCK_QUERIES.get(op);
  return ([further], invocation) => {
    if (entry === undefined) throw new Abandoned('reads a part of a table that the driver does not fill');
    const index = (start + Number(further) - entry.offset) / (type.width / 8);
    if (!Number.isInteger(index) || start + Number(further) >= entry.offset + entry.size) return undefined;
    if (query !== undefined) return query(index, invocation);
    const { storage, program } = invocation.run;
    return new Pointer(
      storage.inputsOf(invocation),
      program.stageSlots.namedAddress(entry.name) + index,
      layouts.packed(type),
    ).load();
  };
});

const bindlessDescriptor: Meaning = single(({ type }, { layouts }) => ([index], invocation) => {
  const descriptor = invocation.run.driver.descriptor(invocation, 'handle', Number(index));
  return (descriptor ?? new Pointer(new LocalMemory(), Number.NaN, layouts.packed(type.element))).asData;
});

const loadFramebuffer: Meaning = single(({ type, literals: [location, component] }, { layouts }) => (args, { run }) => {
  if (!isDefined(args)) return undefined;
  const key = (args.flat() as number[]).reduce(mix, mix(FRAMEBUFFER, location));
  return generate(layouts.packed(type), (lane, scalar) => run.inputs.draw(mix(key, component + lane), scalar));
});

function counted(act?: (invocation: Invocation, stream: number) => void): Meaning {
  return single(({ literals: [stream] }) => ([count], invocation): Data => {
    if (count !== (invocation.emitted[stream] ?? 0)) throw new Abandoned('miscounts the vertices that it emits');
    act?.(invocation, stream);
    return undefined;
  });
}

/** The call before it has ended by now, so the driver starts the resume function at once. */
const suspend: Meaning = ({ literals: [number] }, program) => {
  const func = resumeFunctionsOf(program.module).get(number);
  const start = func && program.labelOf(func.body);
  return (invocation) => {
    if (start === undefined) throw new Abandoned('has no function to resume in');
    invocation.path.length = 0;
    invocation.pc = start.pc;
    invocation.run.enter(start.region, invocation.index);
  };
};

export const DRIVER: Semantics = [
  [Op.LoadTable, loadTable],
  [Op.BindlessDescriptor, bindlessDescriptor],
  [Op.LoadFramebuffer, loadFramebuffer],
  [Op.EmitVertexWithCounter, counted(emitVertex)],
  [Op.EndPrimitiveWithCounter, counted(endPrimitive)],
  [Op.SetVertexCount, counted()],
  [Op.Resume, () => () => undefined],
  [Op.Suspend, suspend],
];
