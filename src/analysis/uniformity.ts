/**
 * Which values are certainly the same in all active invocations of a subgroup.
 *
 * Divergence starts at what an invocation reads for itself, and spreads along uses. It also spreads
 * through control: where invocations part, the params of each join at which they meet again may
 * differ, even if every source is uniform.
 */
import { type BuiltIn, builtInOf } from '../ir/decorations.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { Join } from '../ir/join.ts';
import type { Func } from '../ir/module.ts';
import * as Op from '../ir/ops/index.ts';
import { Effect, type OpInfo } from '../ir/ops/op.ts';
import { isReadOnly, variableOf } from '../ir/pointers.ts';
import type { Region } from '../ir/region.ts';
import type { Value } from '../ir/value.ts';
import { joinsOf, someInstruction } from '../ir/walk.ts';

const UNIFORM_INPUTS = new Set<BuiltIn | undefined>([
  'WorkgroupId',
  'NumWorkgroups',
  'SubgroupId',
  'NumSubgroups',
  'SubgroupSize',
]);

/** Uniform whatever their operands are. */
const AGREEMENTS = new Set<OpInfo>([
  Op.SubgroupAll,
  Op.SubgroupAny,
  Op.SubgroupAllEqual,
  Op.SubgroupBallot,
  Op.SubgroupBroadcast,
  Op.SubgroupBroadcastFirst,
]);

/** Uniform if their operands are, though they see the subgroup. */
const BALLOT_QUERIES = new Set<OpInfo>([Op.SubgroupBallotBit, Op.SubgroupBallotLsb, Op.SubgroupBallotMsb]);

/** The ray-tracing instructions after which an invocation may find itself in another subgroup. */
const REGROUPING = /^Op(Trace|ExecuteCallable|ReportIntersection|ReorderThread|HitObject(Trace|Execute|Reorder))/;

/** The facts hold until the function is changed in a way that alters a value. */
export class Uniformity {
  private readonly divergent = new Set<Value>();
  /** For each construct, the joins outside it that its jumps go to. There are at most three. */
  private readonly escapes = new Map<Instruction, Set<Join>>();
  /** What a subgroup has agreed on need not hold in the next. */
  private readonly mayRegroup: boolean;

  constructor(func: Func) {
    this.mayRegroup = someInstruction(func.body, regroups);
    for (const param of func.params) this.divergent.add(param);
    this.scan(func.body, new Set());
    // The set is its own work list. A construct in it is one whose invocations part.
    for (const value of this.divergent) {
      if (value.op.isConstruct) this.spreadThroughControl(value as Instruction);
      for (let use = value.firstUse; use !== undefined; use = use.next) this.spreadTo(use.user, use.index);
    }
  }

  isUniform(value: Value): boolean {
    return !this.divergent.has(value);
  }

  private scan(region: Region, targets: Set<Join>): void {
    for (let inst = region.first; inst !== undefined; inst = inst.next) {
      if (inst.op.isJump) targets.add(inst.target);
      else if (startsDivergence(inst) || (this.mayRegroup && isAgreed(inst))) this.divergent.add(inst);
      if (!inst.op.isConstruct) continue;
      const escapes = new Set<Join>();
      for (const nested of inst.regions) this.scan(nested, escapes);
      for (const join of joinsOf(inst)) escapes.delete(join);
      for (const join of escapes) targets.add(join);
      this.escapes.set(inst, escapes);
    }
  }

  private spreadTo(user: Instruction, index: number): void {
    if (user.op.isJump) this.divergent.add(user.target.params[index]);
    else if (user.op === Op.RepeatIf) this.divergeAt(user.edges[1].target);
    else if (!isAgreed(user)) this.divergent.add(user);
  }

  private spreadThroughControl(construct: Instruction): void {
    for (const join of joinsOf(construct)) this.divergeAt(join);
    for (const join of this.escapes.get(construct) ?? []) {
      const owner = join.owner as Instruction;
      // Those that leave a switch early part from the others for the rest of it.
      if (owner.op === Op.Switch) this.divergent.add(owner);
      // Those that stay in a loop go round together, so its own params are spared.
      else for (const met of [join, owner.target]) this.divergeAt(met);
    }
  }

  private divergeAt(join: Join): void {
    for (const param of join.params) this.divergent.add(param);
  }
}

function regroups(inst: Instruction): boolean {
  return inst.op === Op.Call || (inst.op.isOpaque && REGROUPING.test(inst.opaque.name));
}

function isAgreed({ op, literals }: Instruction): boolean {
  if (AGREEMENTS.has(op)) return true;
  return isReduction(op) && literals[0] === Op.GroupOperation.Reduce;
}

/** Only reductions and `subgroup_ballot_count` take a group operation. */
function isReduction(op: OpInfo): boolean {
  return op.has(Effect.SeesLanes) && !op.has(Effect.Reads) && op !== Op.SubgroupBallotCount;
}

function startsDivergence(inst: Instruction): boolean {
  const { op, operands, literals } = inst;
  if (op === Op.Load) return !readsSameForAll(operands[0]);
  if (op === Op.LoadSystemValue || op === Op.LoadCurrentSystemValue) return !UNIFORM_INPUTS.has(builtInOf(inst));
  if (op === Op.Barycentric || op === Op.LoadFramebuffer || Op.slotAccess(op) !== undefined) return true;
  if (op === Op.SubgroupBallotCount) return literals[0] !== Op.GroupOperation.Reduce;
  if (op.has(Effect.SeesLanes)) return !isAgreed(inst) && !BALLOT_QUERIES.has(op);
  // Derivatives and implicit levels also depend on neighbours that may be inactive.
  return op.isOpaque || op.has(Effect.Reads | Effect.Convergent);
}

function readsSameForAll(pointer: Value): boolean {
  if (pointer.type.mode !== 'in') return isReadOnly(pointer) && pointer.type.mode !== 'ShaderRecordBufferKHR';
  const variable = variableOf(pointer);
  return variable !== undefined && UNIFORM_INPUTS.has(builtInOf(variable));
}
