/** Compiles a module to one list of steps, in program order, over dense registers. */
import type { Data } from '../../ir/bits.ts';
import { type Constant, isConstant } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Join } from '../../ir/join.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import type { Region } from '../../ir/region.ts';
import { typesNamedBy } from '../../ir/type-references.ts';
import type { Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { DriverSetup } from './driver.ts';
import type { Step } from './invocation.ts';
import { Layouts } from './layout.ts';
import { compileInstruction } from './semantics/index.ts';

/** An address in the code, which a step may name before it is known. */
export interface Label {
  pc: number;
  /** The number of the region that starts here, or -1. */
  region: number;
}

const CALL_WEIGHT = 4;

export class Program {
  readonly module: Module;
  readonly code: Step[] = [];
  /** The registers before anything has run: constants hold their values. */
  readonly registers: Data[] = [];
  /** The globals that have one value for all invocations, and those that each makes for itself. */
  readonly commonGlobals: Step[] = [];
  readonly ownGlobals: Step[] = [];
  readonly regions: Region[] = [];
  /** For each region, how many it holds with itself, counting each call as a few. */
  readonly sizes: number[] = [];
  readonly ops = new Set<OpInfo>();
  /** Those of its functions, in program order. */
  readonly instructions: Instruction[] = [];
  /** The lengths of its arrays that are not literals. One out of range makes it invalid, whether or not it is reached. */
  readonly specializedLengths: readonly Value[];
  /** The union of its instructions' flags. */
  flags = 0;
  readonly layouts = new Layouts();
  readonly driverSetup: DriverSetup;
  /** While compiling: the loops around the instruction at hand, within its function. */
  loopDepth = 0;
  /** While compiling: the variables that live in registers. */
  readonly promoted = new Set<Value>();
  private weight = 0;
  private readonly slots = new Map<Value, number>();
  private readonly labels = new Map<Region | Join, Label>();

  constructor(module: Module) {
    this.module = module;
    this.driverSetup = new DriverSetup(module);
    const own = new Set<Value>();
    for (const inst of module.globals.instructions()) {
      if (inst.op === Op.Variable || inst.operands.some((operand) => own.has(operand))) own.add(inst);
      (own.has(inst) ? this.ownGlobals : this.commonGlobals).push(compileInstruction(inst, this));
    }
    for (const func of module.functions) this.compileRegion(func.body);
    this.specializedLengths = specializedLengthsOf([...module.globals.instructions(), ...this.instructions]);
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

  private compileRegion(region: Region): void {
    const label = this.labelOf(region);
    label.pc = this.code.length;
    label.region = this.regions.push(region) - 1;
    this.sizes.push(0);
    const start = this.weight++;
    for (let inst = region.first; inst !== undefined; inst = inst.next) {
      if (inst.op === Op.Call) this.weight += CALL_WEIGHT;
      this.ops.add(inst.op);
      this.instructions.push(inst);
      this.flags |= inst.flags;
      this.code.push(compileInstruction(inst, this));
      if (inst.op.isConstruct) this.compileConstruct(inst);
    }
    this.sizes[label.region] = this.weight - start;
  }

  private compileConstruct(construct: Instruction): void {
    const depth = this.loopDepth;
    if (construct.op === Op.Loop) this.loopDepth++;
    for (const region of construct.regions) this.compileRegion(region);
    this.loopDepth = depth;
    this.labelOf(construct.target).pc = this.code.length;
  }
}

function specializedLengthsOf(values: readonly Value[]): Value[] {
  const types = new Set(values.map(({ type }) => type));
  for (const type of types) for (const named of typesNamedBy(type)) types.add(named);
  return [...types].flatMap(({ specLength }) => specLength ?? []);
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
