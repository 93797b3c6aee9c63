/** Loads, stores and atomics by offset or address. They reach the same memories that pointers do. */
import type { Data } from '../../../ir/bits.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import * as Op from '../../../ir/ops/index.ts';
import { allOps, type OpInfo } from '../../../ir/ops/op.ts';
import type { Mode } from '../../../ir/types.ts';
import type { Invocation } from '../invocation.ts';
import { type Memory, Pointer } from '../memory.ts';
import type { RunState } from '../run-state.ts';
import { PUSH_CONSTANTS } from '../storage.ts';
import { type Action, atomicAction } from './atomics.ts';
import { type Meaning, type Semantics, single } from './define.ts';
import { deviceAddress, loadFrom, storeTo } from './memory.ts';

const OFFSET_LIMIT = 2 ** 32;

/** A byte of a memory. The address is NaN where there is none. */
type Byte = readonly [memory: Memory, address: number];
/** `size` is the number of bytes wanted. */
type Locate = (args: readonly Data[], base: number, invocation: Invocation, size: number) => Byte;

function checked(offset: number): number {
  return offset < OFFSET_LIMIT ? offset : Number.NaN;
}

function inBuffer({ run }: Invocation, buffer: Pointer | undefined, offset: number): Byte {
  return buffer === undefined ? [run.storage.device, Number.NaN] : [buffer.memory, buffer.address + checked(offset)];
}

function inBlock(invocation: Invocation, mode: Mode, block: number, offset: number): Byte {
  return inBuffer(invocation, invocation.run.driver.descriptor(invocation, mode, block), offset);
}

function byBlock(mode: Mode): Locate {
  return ([block, offset], base, invocation) => inBlock(invocation, mode, Number(block), Number(offset) + base);
}

function byOffset(memory: (invocation: Invocation) => Memory): Locate {
  return ([offset], base, invocation) => [memory(invocation), checked(Number(offset) + base)];
}

const byDwords: Locate = ([block, bytes, dwords], base, invocation) =>
  inBlock(invocation, 'ssbo', Number(block), ((4 * Number(dwords)) % OFFSET_LIMIT) + (Number(bytes) % 4) + base);

const byAddress: Locate = ([start], base, invocation) => {
  const { driver, storage } = invocation.run;
  if (start === undefined) return [storage.device, Number.NaN];
  const address = BigInt.asUintN(64, (start as bigint) + BigInt(base));
  if (!driver.isMapped(address)) return [storage.device, deviceAddress(address)];
  return inBuffer(invocation, driver.bufferAt(address), Number(BigInt.asUintN(32, address)));
};

const inConstantFile: Locate = ([start], base, invocation, size) => {
  const offset = Number(start) + base;
  const range = invocation.run.driver.rangeAt(offset, size);
  if (range === undefined) return [invocation.run.storage.device, Number.NaN];
  return inBlock(invocation, 'ubo', range.block, range.start + offset - range.fileOffset);
};

const LOCATORS = new Map<Op.Addressing, Locate>([
  [Op.UBO, byBlock('ubo')],
  [Op.SSBO, byBlock('ssbo')],
  [Op.SSBO_DWORDS, byDwords],
  [Op.GLOBAL, byAddress],
  [Op.GLOBAL_CONSTANT, byAddress],
  [Op.PUSH, byOffset(({ run }) => run.storage.buffer(PUSH_CONSTANTS))],
  [Op.SHARED, byOffset(({ run }) => run.driver.shared)],
  [Op.UNIFORM, inConstantFile],
  [Op.STACK, byOffset((invocation) => invocation.run.driver.stackOf(invocation))],
]);

function actionOf(inst: Instruction, { addressing, atomic }: Op.ExplicitAccess): Action {
  if (atomic !== undefined) return atomicAction(atomic, inst);
  if (inst.op === addressing.load) return (pointer, _, invocation) => loadFrom(pointer, invocation);
  return (pointer, [value], invocation) => {
    storeTo(pointer, value, invocation);
    return undefined;
  };
}

const access: Meaning = single((inst, { layouts }) => {
  const row = Op.explicitAccess(inst.op) as Op.ExplicitAccess;
  const locate = LOCATORS.get(row.addressing) as Locate;
  const act = actionOf(inst, row);
  const layout = layouts.explicit(Op.typeMoved(inst));
  const base = Op.baseOf(inst);
  return (args, invocation) => {
    const [memory, address] = locate(args, base, invocation, layout.size);
    return act(new Pointer(memory, address, layout), args.slice(row.addressing.operands.length), invocation);
  };
});

export type BlockQuery = (block: number, invocation: Invocation) => Data;

type BufferQuery = (buffer: Pointer | undefined, run: RunState) => Data;

const addressOf: BufferQuery = (buffer, { driver }) => driver.addressOf(buffer);

/** The size that gives the run-time array the length that `array_length` finds. */
const sizeOf: BufferQuery = (buffer, { inputs }) => {
  if (buffer === undefined) return undefined;
  const { memory, address, layout } = buffer.part(buffer.layout.count - 1);
  if (!layout.type.isRuntimeArray) return buffer.layout.size;
  return address - buffer.address + layout.stride * inputs.arrayLength(memory.key, address, layout.stride);
};

function ofBlock(mode: Mode, answer: BufferQuery): BlockQuery {
  return (block, invocation) => answer(invocation.run.driver.descriptor(invocation, mode, block), invocation.run);
}

function ofPointer(answer: BufferQuery): Meaning {
  return single(
    () =>
      ([buffer], { run }) =>
        buffer instanceof Pointer ? answer(buffer, run) : undefined,
  );
}

/** What the driver knows of each block. */
export const BLOCK_QUERIES = new Map<OpInfo, BlockQuery>([
  [Op.UboAddress, ofBlock('ubo', addressOf)],
  [Op.SsboAddress, ofBlock('ssbo', addressOf)],
  [Op.SsboSize, ofBlock('ssbo', sizeOf)],
]);

const query: Meaning = single(({ op }) => {
  const answer = BLOCK_QUERIES.get(op) as BlockQuery;
  return ([block], invocation) => (block === undefined ? undefined : answer(Number(block), invocation));
});

export const EXPLICIT_MEMORY: Semantics = [
  ...allOps().flatMap((op) => (Op.explicitAccess(op) === undefined ? [] : [[op, access] as const])),
  ...[...BLOCK_QUERIES.keys()].map((op) => [op, query] as const),
  [Op.HeapBufferAddress, ofPointer(addressOf)],
  [Op.HeapBufferSize, ofPointer(sizeOf)],
];
