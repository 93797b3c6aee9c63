/** Finds the values that are live across a call to another shader, and gives their later users new ones. */
import type { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Join } from '../../ir/join.ts';
import type { Func, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import type { Value } from '../../ir/value.ts';
import { calleesFirst } from '../../ir/walk.ts';

const SHADER_CALLS =
  /^Op(Trace(Ray)?(Motion)?|ExecuteCallable|HitObject(TraceRay(Motion)?|ExecuteShader))(KHR|NV|EXT)$/;

/** One at which the shader has been cut no longer counts: nothing runs after it. */
export function isShaderCall(inst: Instruction): boolean {
  return inst.op.isOpaque && SHADER_CALLS.test(inst.opaque.name) && inst.next?.op !== Op.Suspend;
}

/** For each function that can reach a shader call: those calls, and the constructs and function calls that hold one. */
export function interruptionsOf(module: Module): Map<Func, Set<Instruction>> {
  const byFunction = new Map<Func, Set<Instruction>>();
  const collect = (region: Region, found: Set<Instruction>): void => {
    for (let inst = region.first; inst !== undefined; inst = inst.next) {
      const before = found.size;
      for (const nested of inst.regions) collect(nested, found);
      if (found.size > before || isShaderCall(inst) || (inst.op === Op.Call && byFunction.has(inst.callee)))
        found.add(inst);
    }
  };
  for (const func of calleesFirst(module.functions)) {
    const found = new Set<Instruction>();
    collect(func.body, found);
    if (found.size > 0) byFunction.set(func, found);
  }
  return byFunction;
}

/** A stretch of code that no shader call can interrupt. */
type Stretch = number;

interface Restored {
  readonly value: Value;
  readonly stretch: Stretch;
  readonly region: Region;
}

/** A value is restored just before its first user in each stretch, so no join needs new params. */
export abstract class Crossings {
  progress = false;
  /** Whether every value that crossed a call could be restored. */
  isComplete = true;
  protected readonly builder: Builder;
  private readonly interruptions: ReadonlySet<Instruction>;
  private readonly definedIn = new Map<Value, Stretch>();
  private readonly restored = new Map<Value, Restored>();
  private readonly originals = new Map<Value, Value>();
  private readonly openRegions = new Set<Region>();
  private stretch: Stretch = 0;
  private stretches = 0;

  constructor(builder: Builder, interruptions: ReadonlySet<Instruction>) {
    this.builder = builder;
    this.interruptions = interruptions;
  }

  /** Builds, before `user`, an equal of a value from an earlier stretch. Undefined leaves it live across the call. */
  protected abstract restore(value: Value, user: Instruction): Value | undefined;

  visit(region: Region): void {
    this.openRegions.add(region);
    this.define(region.join);
    for (let inst = region.first; inst !== undefined; inst = inst.next) {
      for (const reader of [inst, ...inst.edges]) this.serve(reader);
      const start = this.stretch;
      const isInterrupted = this.interruptions.has(inst);
      for (const nested of inst.regions) {
        // A region that jumps lead to may be entered after a call, whatever comes before it.
        this.stretch = isInterrupted && nested.join !== undefined ? ++this.stretches : start;
        this.visit(nested);
      }
      this.stretch = isInterrupted ? ++this.stretches : start;
      if (inst.op.isConstruct) this.define(inst.target);
      else if (inst.op !== Op.Variable) this.definedIn.set(inst, this.stretch);
    }
    this.openRegions.delete(region);
  }

  /** What already stands for a value in this stretch. */
  protected available(value: Value): Value | undefined {
    if ((this.definedIn.get(value) ?? this.stretch) === this.stretch) return value;
    const known = this.restored.get(value);
    return known?.stretch === this.stretch && this.openRegions.has(known.region) ? known.value : undefined;
  }

  protected valueFor(value: Value, user: Instruction): Value {
    const known = this.available(value);
    if (known !== undefined) return known;
    const restored = this.restore(value, user);
    if (restored === undefined) this.isComplete = false;
    else this.remember(value, restored, user);
    return restored ?? value;
  }

  /** As they were before any was restored: what was restored for `inst` is of no use in another stretch. */
  protected operandsOf({ operands }: Instruction): Value[] {
    return operands.map((operand) => this.originals.get(operand) ?? operand);
  }

  protected remember(original: Value, value: Value, user: Instruction): void {
    this.originals.set(value, original);
    this.restored.set(original, { value, stretch: this.stretch, region: user.host.region as Region });
  }

  private define(join: Join | undefined): void {
    for (const param of join?.params ?? []) this.definedIn.set(param, this.stretch);
  }

  private serve(user: Instruction): void {
    for (let i = 0; i < user.operands.length; i++) {
      const value = this.valueFor(user.operands[i], user);
      if (value === user.operands[i]) continue;
      user.setOperand(i, value);
      this.progress = true;
    }
  }
}
