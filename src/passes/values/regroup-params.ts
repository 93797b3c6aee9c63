/**
 * Carries a composite through a join whole or in parts, whichever takes fewer instructions.
 *
 *     %v = if %c { yield vec(%a, %b) } else { yield vec(%b, %a) }; use(%v.x)
 *         becomes   %x = if %c { yield %a } else { yield %b }; use(%x)
 *     %x, %y = if %c { yield %p.x, %p.y } else { yield %q.x, %q.y }; use(vec(%x, %y))
 *         becomes   %v = if %c { yield %p } else { yield %q }; use(%v)
 */

import type { ConstantPool } from '../../ir/constants.ts';
import { CONSTRUCTS } from '../../ir/edit.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { isParam, type Join, type Param } from '../../ir/join.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { type Type, vectorOf } from '../../ir/types.ts';
import { freshMark, stricterFlags, type Value } from '../../ir/value.ts';
import { joinsOf } from '../../ir/walk.ts';
import { planPart, tracePart } from '../../simplify/composites/aggregates.ts';
import { gather } from '../../simplify/composites/gather.ts';
import {
  immediateLanes,
  isGather,
  isTransparent,
  laneBehind,
  laneHeldBy,
  laneOf,
  vectorLane,
} from '../../simplify/composites/lanes.ts';
import { Draft, hasOneUser, markPlan, type Plan, Rewriter, usesOf } from '../../simplify/draft.ts';
import { functionPass } from '../pass.ts';

export const regroupParams = functionPass(
  {
    name: 'regroup-params',
    summary: 'Splits or joins the composites that control flow merges, where that takes fewer instructions.',
    wakesOn: CONSTRUCTS,
  },
  (func, { module, worklist }) => new Regrouper(module).run(worklist.constructsIn(func.body)),
);

const MAX_PARTS = 16;

class Regrouper {
  private readonly constants: ConstantPool;
  private readonly rewriter: Rewriter;
  /** Params to split, and constructs whose operands to join. A change puts its neighbours here. */
  private readonly pending: Value[] = [];
  private readonly retired = new Set<Param>();

  constructor(module: Module) {
    this.constants = module.constants;
    this.rewriter = new Rewriter(module);
    this.rewriter.onBuild = this.considerBuilt.bind(this);
  }

  run(constructs: readonly Instruction[]): boolean {
    for (const construct of constructs)
      for (const { params } of joinsOf(construct)) params.forEach(this.consider, this);
    for (let value = this.pending.pop(); value !== undefined; value = this.pending.pop()) {
      if (isPhi(value)) this.split(value);
      else if (value.op === Op.Construct && isGather(value) && !value.isRemoved) this.joinOperands(value);
    }
    const joins = new Set([...this.retired].map((param) => param.join));
    for (const join of joins) join.removeParams((param) => this.retired.has(param));
    return this.retired.size > 0;
  }

  private consider(param: Param): void {
    const user = param.firstUse?.user;
    if (param.type.isComposite) this.pending.push(param);
    else if (user?.op === Op.Construct) this.pending.push(user);
  }

  private considerBuilt(inst: Instruction): void {
    this.pending.push(inst.op === Op.Extract ? inst.operands[0] : inst);
  }

  private split(param: Param): void {
    const { type, join } = param;
    if (type.count === 0 || type.count > MAX_PARTS || !param.hasUses()) return;
    const sources = sourcesOf(param);
    // Splitting saves only what builds a source or takes the param apart.
    if (!sources.some((source) => buildersOf(source).length > 0) && !param.users().some(isExtract)) return;
    const dying = new Set(sources.flatMap(buildersOf));
    const users = usesOf(param)
      .filter(({ user, index }) => !(index === 0 && dying.has(user)) && !(user.join === join && index === param.index))
      .map((use) => use.user);
    const extracts = users.filter(isExtract);
    const wholeUses = users.length - extracts.length;
    if (wholeUses > dying.size) return;
    const indices = Array.from({ length: type.count }, (_, index) => index).filter(
      (index) => wholeUses > 0 || extracts.some((extract) => extract.literals[0] === index),
    );
    const plans = indices.map((index) => sources.map((source) => this.partOf(source, index)));
    const added = plans.flat().filter((plan) => plan instanceof Draft && plan.operands[0] !== param).length;
    const phis = isFree(join) ? 0 : indices.length - 1;
    const saved = dying.size + extracts.filter((extract) => extract.literals.length === 1).length;
    if (phis + added + wholeUses >= saved) return;

    const parts = Array.from({ length: type.count }, (_, index): Value => this.constants.undef(type.part(index)));
    for (const [at, index] of indices.entries()) parts[index] = this.addParam(param, type.part(index), plans[at]);
    this.retire(param);
    for (const user of param.users().filter(isExtract)) {
      this.rewriter.replace(user, planPart({ whole: parts[user.literals[0]], path: user.literals.slice(1) }));
    }
    this.rewriter.redirect(usesOf(param), param, () => new Draft(Op.Construct, type, [...parts]));
  }

  private partOf(source: Value, index: number): Plan {
    if (source.type.kind !== 'vector') return planPart(tracePart({ whole: source, path: [index] }, this.constants));
    let lane = laneOf(source, index, this.constants);
    for (let steps = 0; steps < MAX_PARTS && isGather(lane.source); steps++) {
      lane = laneBehind(lane.source, lane.index, this.constants);
    }
    return gather([lane], this.constants);
  }

  private joinOperands(construct: Instruction): void {
    const candidates = [...new Set(construct.operands)].filter(
      (operand): operand is Param => isPhi(operand) && operand.type.isScalar && hasOneUser(operand),
    );
    const params = candidates.filter(
      (param) => param.join === candidates[0].join && new Set(sourcesOf(param)).size > 1,
    );
    if (params.length < 2) return;
    const [first] = params;
    const type = vectorOf(first.type, params.length);
    const rows = first.join.jumps.map((jump) => params.map((param) => jump.operands[param.index]));
    const plans = rows.map((row) => gather(row.map(laneHeldBy), this.constants));
    const regathered = (vector: Plan): Plan => {
      const lanes = immediateLanes(construct, this.constants).map((lane) => {
        const index = params.indexOf(lane.source as Param);
        return index < 0 ? lane : vectorLane(vector, index);
      });
      return gather(lanes, this.constants);
    };
    const kept = freshMark();
    const phi = new Draft(Op.Param, type, []);
    const added = [...plans, regathered(phi)].reduce((sum, plan) => sum + markPlan(plan, kept), 0);
    const freed = rows.flat().filter((source) => isExtract(source) && source.hasOneUse() && source.mark !== kept);
    if (added >= params.length + 1 + freed.length) return;

    const vector = this.addParam(first, type, plans);
    for (const param of params) vector.flags = stricterFlags(vector.flags, param.flags);
    this.rewriter.replace(construct, regathered(vector));
    for (const param of params) this.retire(param);
  }

  /** A new param beside `sibling`, with a plan for each jump. */
  private addParam(sibling: Param, type: Type, sources: readonly Plan[]): Param {
    const param = sibling.join.addParam(type);
    param.flags = sibling.flags;
    for (const [index, jump] of sibling.join.jumps.entries()) {
      jump.appendOperand(this.rewriter.buildBefore(jump, sources[index]));
    }
    if (type.isAggregate) this.pending.push(param);
    return param;
  }

  /** Frees its sources now. The params of a join are removed together, at the end. */
  private retire(param: Param): void {
    this.retired.add(param);
    for (const jump of param.join.jumps) {
      const source = jump.operands[param.index];
      jump.setOperand(param.index, this.constants.undef(param.type));
      this.rewriter.module.editor.eraseIfUnused(source);
    }
  }
}

function isPhi(value: Value): value is Param {
  return isParam(value) && value.join.owner !== undefined && isTransparent(value);
}

function isExtract(value: Value): boolean {
  return value.op === Op.Extract && isTransparent(value);
}

/** A join with one way in is written without phis. */
function isFree(join: Join): boolean {
  return join.jumps.length === 1;
}

function sourcesOf(param: Param): Value[] {
  return param.join.jumps.map((jump) => jump.operands[param.index]);
}

/** The instructions that exist only to put a source together. */
function buildersOf(source: Value): Value[] {
  const builders: Value[] = [];
  let value = source;
  while (value.hasOneUse() && isTransparent(value) && builders.length < MAX_PARTS) {
    const { op, literals, operands } = value as Instruction;
    if (op === Op.Construct || op === Op.Shuffle) return [...builders, value];
    if (op !== Op.Insert || literals.length > 1) break;
    builders.push(value);
    value = operands[0];
  }
  return builders;
}
