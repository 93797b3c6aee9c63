/** Code that is costed before it is built, for rewrites that pay only if enough of the old code dies. */
import { Builder } from '../ir/builder.ts';
import { NONE } from '../ir/decorations.ts';
import { type Features, featuresOf } from '../ir/features.ts';
import { type Instruction, isInstruction, type SourceLocation } from '../ir/instruction.ts';
import { isParam } from '../ir/join.ts';
import type { Module } from '../ir/module.ts';
import * as Op from '../ir/ops/index.ts';
import type { OpInfo } from '../ir/ops/op.ts';
import type { Type } from '../ir/types.ts';
import { ARITHMETIC_FLAGS, freshMark, stricterFlags, type Use, type Value } from '../ir/value.ts';

/** An instruction that does not exist yet. One that several drafts share is counted and built once. */
export class Draft {
  readonly op: OpInfo;
  readonly type: Type;
  readonly operands: readonly Plan[];
  readonly literals: readonly number[];
  /** Undefined to inherit those of the instruction that the plan replaces. */
  flags: number | undefined = undefined;
  /** Likewise. */
  location: SourceLocation | undefined = undefined;
  mark = 0;
  built: Instruction | undefined = undefined;

  constructor(op: OpInfo, type: Type, operands: readonly Plan[], literals: readonly number[] = NONE) {
    this.op = op;
    this.type = type.signless;
    this.operands = operands;
    this.literals = literals;
  }

  withFlags(flags: number): this {
    this.flags = flags & ARITHMETIC_FLAGS;
    return this;
  }

  /** It does the work of `original`, so it has that one's source line. */
  from(original: Instruction): this {
    this.location = original.location;
    return this;
  }
}

/** A way to get a value: it exists, or it can be built. */
export type Plan = Value | Draft;

/** One operand of one instruction. */
export type Slot = Pick<Use, 'user' | 'index'>;

/** Counts the drafts of a plan, and marks them and the values that they use. */
export function markPlan(plan: Plan, mark: number): number {
  if (plan.mark === mark) return 0;
  plan.mark = mark;
  if (!(plan instanceof Draft)) return 0;
  let drafts = 1;
  for (let i = 0; i < plan.operands.length; i++) drafts += markPlan(plan.operands[i], mark);
  return drafts;
}

function featuresOfPlan(plan: Plan, seen: number): Features {
  if (!(plan instanceof Draft) || plan.mark === seen) return 0;
  plan.mark = seen;
  let features = featuresOf(plan);
  for (const operand of plan.operands) features |= featuresOfPlan(operand, seen);
  return features;
}

/** Larger savings are not told apart, which bounds the search for what dies. */
const AMPLE_SAVINGS = 16;

export class Rewriter {
  readonly module: Module;
  /** Whether it has changed anything. */
  progress = false;
  onBuild: ((inst: Instruction) => unknown) | undefined = undefined;
  private readonly builder: Builder;

  constructor(module: Module) {
    this.module = module;
    this.builder = new Builder(module);
  }

  mayBuild(plan: Plan): boolean {
    return this.module.mayUse(featuresOfPlan(plan, freshMark()));
  }

  /** By how many instructions the code would shrink if `plan` replaced `root`. */
  savings(root: Instruction, plan: Plan): number {
    const kept = freshMark();
    const cost = markPlan(plan, kept);
    return root.mark === kept ? -cost : this.dyingWith([root], kept, cost + AMPLE_SAVINGS).length - cost;
  }

  /** `roots` and, up to about `limit`, the instructions that serve nothing else. Those marked `kept` stay. */
  dyingWith(roots: readonly Instruction[], kept: number, limit: number): Instruction[] {
    const dead = freshMark();
    const dying = roots.slice();
    for (let i = 0; i < roots.length; i++) roots[i].mark = dead;
    for (let i = 0; i < dying.length && dying.length < limit; i++) {
      const { operands } = dying[i];
      for (let at = 0; at < operands.length; at++) {
        const operand = operands[at];
        if (operand.mark === kept || operand.mark === dead || !this.module.editor.isDisposable(operand)) continue;
        if (!isUsedOnlyBy(operand, dead)) continue;
        operand.mark = dead;
        dying.push(operand);
      }
    }
    return dying;
  }

  /** The plan that saves most, if any that may be built saves at all. */
  best(root: Instruction, plans: readonly (Plan | undefined)[]): Plan | undefined {
    let best: Plan | undefined;
    let most = 0;
    for (const plan of plans) {
      if (plan === undefined) continue;
      const savings = this.savings(root, plan);
      if (savings <= most || !this.mayBuild(plan)) continue;
      best = plan;
      most = savings;
    }
    return best;
  }

  improve(root: Instruction, plans: readonly (Plan | undefined)[]): void {
    const best = this.best(root, plans);
    if (best !== undefined) this.replace(root, best);
  }

  replace(root: Instruction, plan: Plan): void {
    this.module.editor.replace(root, this.buildFor(root, plan));
    this.progress = true;
  }

  /** Builds what is to replace `root`. */
  buildFor(root: Instruction, plan: Plan): Value {
    const value = this.buildBefore(root, plan);
    if (plan instanceof Draft) value.name ??= root.name;
    return value;
  }

  buildBefore(next: Instruction, plan: Plan, flags: number = next.flags & ARITHMETIC_FLAGS): Value {
    return plan instanceof Draft ? (plan.built ?? this.build(next, plan, flags)) : plan;
  }

  private build(next: Instruction, plan: Draft, flags: number): Instruction {
    const operands = plan.operands.map((operand) =>
      this.buildBefore(next, operand, stricterFlags(plan.flags ?? flags, flags)),
    );
    this.builder.replacing(next).flags = plan.flags ?? flags;
    this.builder.location = plan.location ?? next.location;
    plan.built = this.builder.emitAs(plan.type, plan.op, operands, plan.literals);
    this.onBuild?.(plan.built);
    this.progress = true;
    return plan.built;
  }

  /** Points some uses of `value` at something made from it, built once where one place serves them all. */
  redirect(uses: readonly Slot[], value: Value, plan: () => Plan): void {
    if (uses.length === 0) return;
    const place = this.placeAfter(value);
    const flags = value.flags & ARITHMETIC_FLAGS;
    const shared = place && this.buildBefore(place, plan(), flags);
    for (const { user, index } of uses) user.setOperand(index, shared ?? this.buildBefore(user, plan(), flags));
  }

  /** A loop's own param starts two regions, and a constant or a global none. */
  private placeAfter(value: Value): Instruction | undefined {
    if (!isParam(value)) return isInstruction(value) && value.region !== this.module.globals ? value.next : undefined;
    const { owner, region } = value.join;
    if (region === undefined) return owner?.next;
    return owner?.op === Op.Loop && region === owner.regions[0] ? undefined : region.first;
  }
}

function isUsedOnlyBy(value: Value, mark: number): boolean {
  for (let use = value.firstUse; use !== undefined; use = use.next) if (use.user.mark !== mark) return false;
  return true;
}

/** Whether one instruction holds all of a value's uses. */
export function hasOneUser({ firstUse }: Value): boolean {
  for (let use = firstUse; use !== undefined; use = use.next) if (use.user !== firstUse?.user) return false;
  return firstUse !== undefined;
}

/** A snapshot. */
export function usesOf(value: Value): Use[] {
  const uses: Use[] = [];
  for (let use = value.firstUse; use !== undefined; use = use.next) uses.push(use);
  return uses;
}
