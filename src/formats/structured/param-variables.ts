/**
 * Gives each param of a construct a `var`, which jumps assign. A param shares its variable with one that it takes
 * over from. Any sharing is right as long as no jump assigns one variable twice: `Bindings` copies a param that
 * outlives its turn.
 */
import { type Instruction, regionOf } from '../../ir/instruction.ts';
import { isParam, type Join, type Param } from '../../ir/join.ts';
import type { Func } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import type { Value } from '../../ir/value.ts';
import { joinsOf } from '../../ir/walk.ts';

export interface ParamVariable {
  readonly params: Param[];
  /** The joins whose jumps assign it. */
  readonly joins: Set<Join>;
  /** Whether a loop compares it with a bound. */
  isCounter: boolean;
}

export class ParamVariables {
  /** Every instruction, in the order of the text. */
  readonly order: Instruction[] = [];
  private readonly positions = new Map<Instruction, number>();
  private readonly loops = new Map<Region | undefined, Instruction | undefined>();
  private readonly variables = new Map<Value, ParamVariable>();
  private readonly declared = new Map<Instruction, ParamVariable[]>();
  private readonly loners: ReadonlySet<Value>;

  /** `loners` share with no other. */
  constructor(func: Func, loners: ReadonlySet<Value>) {
    this.loners = loners;
    this.number(func.body, undefined);
    const constructs = this.order.filter(({ op }) => op.isConstruct);
    const joins = constructs.flatMap(joinsOf);
    for (const join of joins)
      for (const param of join.params)
        this.variables.set(param, { params: [param], joins: new Set([join]), isCounter: isCounter(param) });
    for (const { op, regions } of constructs) if (op === Op.Loop) this.pairEdges(regions[1].terminator.edges);
    const lastUses = new Map([...this.variables.keys()].map((param) => [param, this.lastUse(param)]));
    for (const join of joins) for (const jump of join.jumps) this.coalesce(jump, lastUses);
    for (const variable of new Set(this.variables.values())) {
      const home = this.homeOf(variable);
      if (!this.declared.has(home)) this.declared.set(home, []);
      this.declared.get(home)?.push(variable);
    }
  }

  of(value: Value): ParamVariable | undefined {
    return this.variables.get(value);
  }

  declaredBefore(construct: Instruction): readonly ParamVariable[] {
    return this.declared.get(construct) ?? [];
  }

  loopAround(region: Region | undefined): Instruction | undefined {
    return this.loops.get(region);
  }

  positionOf(inst: Instruction): number {
    return this.positions.get(inst.host) as number;
  }

  /** The position of the last instruction in a construct. */
  endOf({ regions }: Instruction): number {
    return this.positionOf(regions[regions.length - 1].terminator);
  }

  /** Looks through the users for which `isNested` holds, since their text stands later. */
  lastUse(value: Value, isNested?: (user: Value) => boolean): number {
    let last = 0;
    for (const user of value.users())
      last = Math.max(last, isNested?.(user) ? this.lastUse(user, isNested) : this.positionOf(user));
    return last;
  }

  private number(region: Region, loop: Instruction | undefined): void {
    this.loops.set(region, loop);
    for (let inst = region.first; inst !== undefined; inst = inst.next) {
      this.positions.set(inst, this.order.push(inst) - 1);
      for (const nested of inst.regions) this.number(nested, inst.op === Op.Loop ? inst : loop);
    }
  }

  /** Both edges of a `repeat_if` assign before its test, so they may share a variable only for the same value. */
  private pairEdges([repeat, exit]: readonly Instruction[]): void {
    if (exit === undefined) return;
    const carriers = new Map(repeat.target.params.map((param) => [repeat.operands[param.index], param]));
    for (const result of exit.target.params) this.merge(result, carriers.get(exit.operands[result.index]));
    for (const param of [...repeat.target.params, ...exit.target.params])
      this.of(param)?.joins.add(repeat.target).add(exit.target);
  }

  private coalesce(jump: Instruction, lastUses: ReadonlyMap<Value, number>): void {
    const construct = jump.target.owner as Instruction;
    const limit = jump.op === Op.Enter ? this.positionOf(construct) : this.endOf(construct);
    for (const param of jump.target.params) {
      const source = jump.operands[param.index];
      if (!isParam(source) || (lastUses.get(source) ?? Infinity) > limit) continue;
      const isInSameLoop = this.loopAround(regionOf(source)) === this.loopAround(construct.region);
      if (isInSameLoop || construct.encloses(source)) this.merge(param, source);
    }
  }

  private merge(a: Value, b: Value | undefined): void {
    if (b === undefined || this.loners.has(a) || this.loners.has(b)) return;
    const pair = [this.of(a), this.of(b)] as ParamVariable[];
    const [small, large] = pair.sort((x, y) => x.params.length - y.params.length);
    for (const join of small.joins) if (large.joins.has(join)) return;
    for (const join of small.joins) large.joins.add(join);
    large.isCounter ||= small.isCounter;
    for (const param of small.params) {
      large.params.push(param);
      this.variables.set(param, large);
    }
  }

  /** The first construct from which all the variable's params can see it. */
  private homeOf({ params }: ParamVariable): Instruction {
    const owners = params.map(({ join }) => join.owner as Instruction);
    let home = owners.reduce((a, b) => (this.positionOf(a) <= this.positionOf(b) ? a : b));
    for (const { region } of owners) while (!home.region?.contains(region)) home = home.region?.owner as Instruction;
    return home;
  }
}

function isCounter(param: Param): boolean {
  const isBound = ({ op }: Instruction): boolean => op === Op.ULt || op === Op.SLt || op === Op.ULe || op === Op.SLe;
  return param.join.region !== undefined && param.users().some(isBound);
}
