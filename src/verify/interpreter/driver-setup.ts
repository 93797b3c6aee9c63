import {
  type Block,
  blocksOf,
  type ConstantRange,
  constantRangesOf,
  isLowered,
  type TableEntry,
  tableEntriesOf,
} from '../../analysis/driver-state.ts';
import type { Module } from '../../ir/module.ts';
import type { Mode } from '../../ir/types.ts';

/** What a module's decorations ask of the driver. */
export class DriverSetup {
  readonly blocks: ReadonlyMap<Mode, readonly Block[]>;
  readonly ranges: readonly ConstantRange[];
  readonly tables: readonly TableEntry[];
  /** The only initializer that a shared variable can have is zero. */
  readonly zeroesShared: boolean;

  constructor(module: Module) {
    this.blocks = new Map((['ubo', 'ssbo', 'handle'] as const).map((mode) => [mode, blocksOf(module, mode)]));
    this.ranges = constantRangesOf(module);
    this.tables = tableEntriesOf(module);
    this.zeroesShared = module
      .variables()
      .some((it) => it.type.mode === 'shared' && it.operands.length > 0 && isLowered(it));
  }
}
