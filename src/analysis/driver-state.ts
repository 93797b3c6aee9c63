/**
 * What a driver must set up for a lowered shader. It is all kept in decorations, so that it
 * survives the text form and cloning.
 */
import {
  type Decorated,
  type DecorationArgument,
  type DecorationKind,
  decorationNumber,
  hasDecoration,
} from '../ir/decorations.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { EntryPoint, Func, Module } from '../ir/module.ts';
import * as Op from '../ir/ops/index.ts';
import type { Mode } from '../ir/types.ts';
import { walk } from '../ir/walk.ts';

/** On a variable: code reaches it without naming it. */
export const LOWERED = 'Lowered';
/** On a buffer or image: the index of its first descriptor among those of its mode. */
export const BLOCK_INDEX = 'BlockIndex';
/** On a shared variable: its first byte. */
export const SHARED_OFFSET = 'SharedOffset';
/** On a uniform buffer, once for each `ConstantRange`: the block index, start, end and file offset. */
export const CONSTANT_RANGE = 'ConstantRange';
/** On an access: its descriptor is one of an array, and so need not be bound unless the access runs. */
export const MAY_BE_UNBOUND = 'MayBeUnbound';
/** On an entry point, once for each `TableEntry`: the table, offset, size and name. */
export const TABLE_ENTRY = 'DriverTableEntry';
/** On an entry point. */
export const SUBGROUP_WIDTH = 'DriverSubgroupSize';
export const STACK_BYTES = 'DriverStackBytes';
/** On a function: the driver starts it once the call before the `suspend` of that number has ended. */
export const RESUMES = 'DriverResumes';

/** The block indices set aside for an array of descriptors whose length is not known. */
export const UNBOUNDED_DESCRIPTORS = 2 ** 16;

/** Bytes of a uniform buffer that are copied to the constant file. */
export interface ConstantRange {
  readonly block: number;
  readonly start: number;
  readonly end: number;
  readonly fileOffset: number;
}

/** The bytes of a table that hold a built-in, or the result of the op of that name for each block index. */
export interface TableEntry {
  readonly table: number;
  readonly offset: number;
  readonly size: number;
  readonly name: string;
}

export function isLowered(variable: Instruction): boolean {
  return hasDecoration(variable, LOWERED);
}

function argumentsOf(holder: Decorated, kind: DecorationKind): (readonly DecorationArgument[])[] {
  return holder.decorations.filter((it) => it.kind === kind).map(({ args }) => args);
}

export function constantRangesOf(module: Module): ConstantRange[] {
  return module
    .variables()
    .flatMap((variable) => argumentsOf(variable, CONSTANT_RANGE) as number[][])
    .map(([block, start, end, fileOffset]) => ({ block, start, end, fileOffset }))
    .sort((a, b) => a.fileOffset - b.fileOffset);
}

/** How much of the constant file the ranges take. */
export function constantRangeBytes(module: Module): number {
  const last = constantRangesOf(module).at(-1);
  return last === undefined ? 0 : last.fileOffset + last.end - last.start;
}

/** Every entry point carries all the tables, since they may share functions. */
export function tableEntriesOf({ entryPoints: [entry] }: Module): TableEntry[] {
  const rows = entry === undefined ? [] : (argumentsOf(entry, TABLE_ENTRY) as [number, number, number, string][]);
  return rows.map(([table, offset, size, name]) => ({ table, offset, size, name }));
}

/** By the number of their `suspend`. */
export function resumeFunctionsOf({ functions }: Module): Map<number, Func> {
  const resuming = functions.filter((func) => hasDecoration(func, RESUMES));
  return new Map(resuming.map((func) => [decorationNumber(func, RESUMES) as number, func]));
}

/** The functions that the driver starts for an entry point: its own, and then those in which it resumes. */
export function startedFunctionsOf(module: Module, entry: EntryPoint): Func[] {
  const resuming = resumeFunctionsOf(module);
  // The set is its own work list.
  const started = new Set([entry.func]);
  for (const { body } of resuming.size > 0 ? started : []) {
    walk(body, ({ op, literals }) => {
      const next = op === Op.Suspend ? resuming.get(literals[0]) : undefined;
      if (next !== undefined) started.add(next);
    });
  }
  return [...started];
}

export interface Block {
  readonly variable: Instruction;
  /** The index of its first descriptor. */
  readonly first: number;
  readonly count: number;
}

/** The variables of a mode that have block indices, in the order of those. */
export function blocksOf(module: Module, mode: Mode): Block[] {
  const blocks: Block[] = [];
  for (const variable of module.variables()) {
    const first = variable.type.mode === mode ? decorationNumber(variable, BLOCK_INDEX) : undefined;
    if (first !== undefined) blocks.push({ variable, first, count: descriptorCount(variable) });
  }
  return blocks.sort((a, b) => a.first - b.first);
}

export function descriptorCount({ type: { element } }: Instruction): number {
  return element.kind === 'array' && element.stride === 0 ? element.count || UNBOUNDED_DESCRIPTORS : 1;
}

/** The one of `blocks` that holds a block index. */
export function blockAt(blocks: readonly Block[], index: number): Block | undefined {
  let [low, high] = [0, blocks.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (blocks[middle].first + blocks[middle].count <= index) low = middle + 1;
    else high = middle;
  }
  return blocks[low]?.first <= index ? blocks[low] : undefined;
}
