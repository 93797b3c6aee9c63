/** The tables from which a shader loads what its driver supplies. */
import { roundUp } from '../../analysis/byte-sizes.ts';
import { blocksOf, TABLE_ENTRY, type TableEntry, tableEntriesOf } from '../../analysis/driver-state.ts';
import { Builder } from '../../ir/builder.ts';
import { decoration } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import type { ShaderStage } from '../../ir/stages.ts';
import { I32, I64, type Mode, type Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { calleesFirst, walk } from '../../ir/walk.ts';
import { Offset } from '../access/offset.ts';

/** Holds what belongs to the whole draw or dispatch. */
export const ROOT_TABLE = 0;

/** These have the tables from 1 on, so that stages merged into one shader keep theirs. Any other counts as compute. */
const STAGES: readonly ShaderStage[] = [
  'GLCompute',
  'Vertex',
  'TessellationControl',
  'TessellationEvaluation',
  'Geometry',
  'Fragment',
];

export class Tables {
  readonly builder: Builder;
  private readonly module: Module;
  private readonly entries: TableEntry[];
  private readonly blockCounts: ReadonlyMap<string, number>;
  private stageTable = ROOT_TABLE;

  constructor(module: Module) {
    this.module = module;
    this.builder = new Builder(module);
    this.entries = tableEntriesOf(module);
    const countOf = (mode: Mode): number => blocksOf(module, mode).reduce((sum, { count }) => sum + count, 0);
    this.blockCounts = new Map((['ubo', 'ssbo'] as const).map((mode) => [mode, countOf(mode)]));
  }

  /** Puts what `lower` builds in the place of each instruction for which it builds something. */
  replaceAll(lower: (inst: Instruction) => Value | undefined): boolean {
    let progress = false;
    for (const { stage, func: main } of this.module.entryPoints) {
      this.stageTable = 1 + Math.max(STAGES.indexOf(stage), 0);
      for (const func of calleesFirst([main])) {
        walk(func.body, (inst) => {
          this.builder.replacing(inst);
          const value = lower(inst);
          if (value === undefined) return;
          inst.replaceWith(value);
          progress = true;
        });
      }
    }
    return progress;
  }

  /** What `ubo_address`, `ssbo_address` or `ssbo_size` gives for a block. */
  loadForBlock(query: OpInfo, block: Value): Instruction {
    const type = query === Op.SsboSize ? I32 : I64;
    const count = Math.max(this.blockCounts.get(query === Op.UboAddress ? 'ubo' : 'ssbo') as number, 1);
    return this.load(
      this.stageTable,
      query.name,
      count,
      type,
      new Offset(I32).plusScaled(this.builder, block, type.width / 8),
    );
  }

  /** From the entry of that name, which holds `count` scalars and is made on first request. */
  load(table: number, name: string, count: number, type: Type, within: Offset): Instruction {
    const { builder } = this;
    const { offset, size } = this.entryFor(table, name, (count * type.width) / 8);
    if (within.dynamic === undefined && within.constant < size)
      return builder.emitAs(type, Op.LoadTable, [builder.constants.i32(0)], [table, offset + within.constant]);
    return builder.emitAs(type, Op.LoadTable, [within.value(builder)], [table, offset]);
  }

  private entryFor(table: number, name: string, size: number): TableEntry {
    const others = this.entries.filter((entry) => entry.table === table);
    const known = others.find((entry) => entry.name === name && entry.size >= size);
    if (known !== undefined) return known;
    const offset = roundUp(Math.max(0, ...others.map((entry) => entry.offset + entry.size)), 8);
    const row = decoration(TABLE_ENTRY, table, offset, size, name);
    for (const entry of this.module.entryPoints) entry.decorations = [...entry.decorations, row];
    this.entries.push({ table, offset, size, name });
    return { table, offset, size, name };
  }
}
