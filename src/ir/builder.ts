import type { Bits } from './bits.ts';
import { type ConstantPool, isConstant } from './constants.ts';
import { NONE } from './decorations.ts';
import { Instruction, producedBy, type SourceLocation } from './instruction.ts';
import { Join } from './join.ts';
import type { Func, Module } from './module.ts';
import * as Op from './ops/index.ts';
import type { OpInfo } from './ops/op.ts';
import { Region } from './region.ts';
import { type Mode, pointerTo, type Type, VOID } from './types.ts';
import { ARITHMETIC_FLAGS, Flag, type Value } from './value.ts';

/** Creates instructions at a cursor. It takes ownership of the operand arrays that it is given. */
export class Builder {
  readonly module: Module;
  readonly constants: ConstantPool;
  /** Given to each new instruction that has a result. */
  flags = 0;
  location: SourceLocation | undefined = undefined;
  private region: Region;
  private next: Instruction | undefined = undefined;

  /** The cursor starts at the end of the globals. */
  constructor(module: Module) {
    this.module = module;
    this.constants = module.constants;
    this.region = module.globals;
  }

  atEnd(region: Region): this {
    return this.at(region, undefined);
  }

  atStart(region: Region): this {
    return this.at(region, region.first);
  }

  /** What is built gets the source line of `inst`. So too with `after`. */
  before(inst: Instruction): this {
    this.location = inst.host.location;
    return this.at(inst.host.region as Region, inst.host);
  }

  after(inst: Instruction): this {
    this.location = inst.location;
    return this.at(inst.region as Region, inst.next);
  }

  /** Before `inst`, giving what is built its precision too. */
  replacing(inst: Instruction): this {
    this.before(inst);
    this.flags = inst.flags & ARITHMETIC_FLAGS;
    return this;
  }

  insert(inst: Instruction): Instruction {
    this.region.insert(inst, this.next);
    return inst;
  }

  /** An instruction whose result type follows from its operands. */
  emit(op: OpInfo, operands: readonly Value[], literals: readonly number[] = NONE): Instruction {
    const type = op.signature.infer(operands, literals);
    if (type === undefined) throw new Error(`the result type of ${op.name} does not follow from these operands`);
    return this.emitAs(type, op, operands, literals);
  }

  emitAs(type: Type, op: OpInfo, operands: readonly Value[], literals: readonly number[] = NONE): Instruction {
    const inst = new Instruction(op, type.signless, operands, literals);
    if (type !== VOID) inst.flags = type.kind === 'pointer' ? 0 : this.flags;
    inst.location = this.location;
    return this.insert(inst);
  }

  variable(mode: Mode, type: Type, name?: string): Instruction {
    const variable = this.emitAs(pointerTo(mode, type), Op.Variable, NONE);
    variable.name = name;
    return variable;
  }

  /** `base` and then `steps`, as one path from the root. */
  access(base: Value, steps: readonly Value[]): Value {
    if (steps.length === 0) return base;
    const inner = producedBy(base, Op.Access);
    const access = this.emit(Op.Access, inner === undefined ? [base, ...steps] : [...inner.operands, ...steps]);
    access.flags |= base.flags & Flag.NonUniform;
    return access;
  }

  load(pointer: Value): Instruction {
    return this.emit(Op.Load, [pointer]);
  }

  store(pointer: Value, value: Value): Instruction {
    return this.emit(Op.Store, [pointer, value]);
  }

  /** The part at `indices`. Nothing is emitted for no indices, or for a constant. */
  extract(composite: Value, indices: readonly number[]): Value {
    if (isConstant(composite)) return indices.reduce((whole, index) => this.constants.part(whole, index), composite);
    return indices.length === 0 ? composite : this.emit(Op.Extract, [composite], indices);
  }

  /** A composite of `parts`. Nothing is emitted if they are constants, one for each part of the type. */
  construct(type: Type, parts: readonly Value[]): Value {
    if (parts.length === type.count && parts.every(isConstant)) return this.constants.composite(type, parts);
    return this.emitAs(type, Op.Construct, parts);
  }

  call(callee: Func, args: readonly Value[]): Instruction {
    const call = this.emitAs(callee.returnType, Op.Call, args);
    call.payload = callee;
    return call;
  }

  /** An `if` whose two regions are still to be filled and terminated. */
  if(condition: Value): Instruction {
    const construct = this.emitConstruct(Op.If, [condition]);
    construct.regions = [new Region(construct), new Region(construct)];
    return construct;
  }

  /** A `loop` whose body has a param for each first value. Both regions are still to be filled and terminated. */
  loop(firstValues: readonly Value[]): Instruction {
    const loop = this.emitConstruct(Op.Loop, NONE);
    loop.regions = [new Region(loop), new Region(loop)];
    const [header] = loop.regions.map(joinAt);
    for (const value of firstValues) header.addParam(value.type);
    addEdge(loop, Op.Enter, header, firstValues);
    return loop;
  }

  /** A `switch` with no case yet: see `addCase`. */
  switch(selector: Value): Instruction {
    const construct = this.emitConstruct(Op.Switch, [selector]);
    construct.regions = [];
    return construct;
  }

  /** Ends the region with the jump that leads to `target`: a yield, leave, break, continue, repeat or fallthrough. */
  jump(target: Join, values: readonly Value[] = NONE): Instruction {
    const jump = this.emitAs(VOID, jumpTo(target), values);
    jump.setTarget(target);
    return jump;
  }

  /** Ends a loop's continuing region with a test. */
  repeatIf(condition: Value, loop: Instruction, nextValues: readonly Value[], results: readonly Value[]): Instruction {
    const test = this.emitAs(VOID, Op.RepeatIf, [condition]);
    addEdge(test, Op.Repeat, joinAt(loop.regions[0]), nextValues);
    addEdge(test, Op.Break, loop.target, results);
    return test;
  }

  private emitConstruct(op: OpInfo, operands: readonly Value[]): Instruction {
    const construct = this.emitAs(VOID, op, operands);
    construct.join = new Join(construct, undefined);
    return construct;
  }

  private at(region: Region, next: Instruction | undefined): this {
    this.region = region;
    this.next = next;
    return this;
  }
}

/** Appends a case, still to be filled and terminated. */
export function addCase(construct: Instruction, labels: readonly Bits[], isDefault = false): Region {
  const region = new Region(construct);
  region.labels = labels;
  region.isDefault = isDefault;
  (construct.regions as Region[]).push(region);
  return region;
}

/** The join that a fallthrough into this case targets. Made on first request, with the switch's own `enter` edge. */
export function fallthroughJoin(region: Region): Join {
  if (region.join === undefined) addEdge(region.owner as Instruction, Op.Enter, joinAt(region), NONE);
  return joinAt(region);
}

/** The join at the start of a region, made on first request. */
export function joinAt(region: Region): Join {
  region.join ??= new Join(region.owner, region);
  return region.join;
}

export function addEdge(host: Instruction, op: OpInfo, target: Join, values: readonly Value[]): Instruction {
  const edge = new Instruction(op, VOID, values);
  edge.payload = host;
  edge.setTarget(target);
  if (host.edges.length === 0) host.edges = [edge];
  else (host.edges as Instruction[]).push(edge);
  return edge;
}

/** The op of a terminator that goes to `target`. */
export function jumpTo(target: Join): OpInfo {
  const construct = target.owner as Instruction;
  if (construct.op === Op.If) return Op.Yield;
  if (construct.op === Op.Switch) return target.region === undefined ? Op.Leave : Op.Fallthrough;
  if (target.region === undefined) return Op.Break;
  return target.region === construct.regions[0] ? Op.Repeat : Op.Continue;
}
