/** Where a module's values, labels and types lie. Steps are compiled against this, and run on it. */
import type { Data } from '../../ir/bits.ts';
import { type Constant, isConstant } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Join } from '../../ir/join.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import type { Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { DriverSetup } from './driver-setup.ts';
import { Layouts } from './layout.ts';
import type { StageSlots } from './slots.ts';

/** An address in the code, which a step may name before it is known. */
export interface Label {
  pc: number;
  /** The number of the region that starts here, or -1. */
  region: number;
}

export class ProgramMap {
  readonly module: Module;
  /** The registers before anything has run: constants hold their values. */
  readonly registers: Data[] = [];
  /** Those of its functions, each at the address of its step. */
  readonly instructions: Instruction[] = [];
  readonly stageSlots: StageSlots;
  readonly layouts: Layouts;
  readonly driverSetup: DriverSetup;
  /** While compiling: the loops around the instruction at hand, within its function. */
  loopDepth = 0;
  /** While compiling: the variables that live in registers. */
  readonly promoted = new Set<Value>();
  private readonly slots = new Map<Value, number>();
  private readonly labels = new Map<Region | Join, Label>();

  constructor(module: Module, stageSlots: StageSlots) {
    this.module = module;
    this.stageSlots = stageSlots;
    this.layouts = new Layouts(stageSlots);
    this.driverSetup = new DriverSetup(module);
  }

  slotOf(value: Value): number {
    let slot = this.slots.get(value);
    if (slot === undefined) {
      slot = this.registers.push(isConstant(value) ? dataOf(value) : undefined) - 1;
      this.slots.set(value, slot);
    }
    return slot;
  }

  slotsOf(values: readonly Value[]): number[] {
    return values.map(this.slotOf, this);
  }

  /** What a value holds in some registers. A constant that no instruction uses has no register. */
  valueIn(registers: readonly Data[], value: Value): Data {
    return isConstant(value) ? dataOf(value) : registers[this.slotOf(value)];
  }

  /** The start of a region, or the end of a construct. */
  labelOf(place: Region | Join): Label {
    let label = this.labels.get(place);
    if (label === undefined) {
      label = { pc: -1, region: -1 };
      this.labels.set(place, label);
    }
    return label;
  }
}

function dataOf(constant: Constant): Data {
  if (constant.op === Op.Undef) return undefined;
  if (constant.op === Op.Null) return zeroOf(constant.type);
  return constant.type.isScalar ? constant.bits : constant.parts.map(dataOf);
}

/** A scalar stands for all the parts of an array whose length is not known yet. */
function zeroOf(type: Type): Data {
  if (type.kind === 'struct') return type.members.map((field) => zeroOf(field.type));
  if (type.count > 0) return new Array<Data>(type.count).fill(zeroOf(type.element));
  return type.width === 64 || type.kind === 'pointer' ? 0n : 0;
}
