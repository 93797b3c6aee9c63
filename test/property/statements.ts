/** Random control flow. Every loop counts to a small bound, and calls go only to functions made earlier. */
import { addCase, fallthroughJoin, joinAt } from '../../src/ir/builder.ts';
import type { Instruction } from '../../src/ir/instruction.ts';
import type { Join } from '../../src/ir/join.ts';
import type { Func } from '../../src/ir/module.ts';
import * as Op from '../../src/ir/ops/index.ts';
import type { Region } from '../../src/ir/region.ts';
import { BOOL, I32, VOID } from '../../src/ir/types.ts';
import { Flag, type Value } from '../../src/ir/value.ts';
import { followAddresses } from './addresses.ts';
import { guarded, jump, valuesFor } from './branches.ts';
import { collective } from './collectives.ts';
import { randomCounter } from './counters.ts';
import { condition, expression, randomValue, unpredictable } from './expressions.ts';
import { idiom } from './idioms.ts';
import { useImage } from './images.ts';
import { declare, report, reportContents, write } from './memory.ts';
import { loadOf } from './places.ts';
import type { Scope } from './scope.ts';

const DEEPEST = 4;
/** Bounds the product of the trip counts around any statement, through calls too. */
const MOST_RUNS = 64;
const TRIPS = 4;

export interface Callee {
  readonly func: Func;
  /** How often its busiest statement runs in one call, at most. */
  readonly runs: number;
  readonly kills: boolean;
}

/** Where a statement stands. */
interface Position {
  readonly depth: number;
  readonly runs: number;
  /** The joins that may be jumped to from here. */
  readonly exits: readonly Join[];
  readonly inContinuing: boolean;
}

/** Fills the body of one function. */
export class BodyGenerator implements Callee {
  readonly func: Func;
  runs = 1;
  kills = false;
  private readonly callees: readonly Callee[];
  private statementsLeft: number;
  /** Whether all invocations still run the function's own region together. */
  private isConverged: boolean;

  constructor(func: Func, callees: readonly Callee[], statements: number, isEntry: boolean) {
    this.func = func;
    this.callees = callees;
    this.statementsLeft = statements;
    this.isConverged = isEntry;
  }

  fill(scope: Scope): void {
    const position = { depth: 0, runs: 1, exits: [], inContinuing: false };
    if (this.statements(scope, position, Infinity)) this.return(scope);
  }

  /** False if it has ended the region, because control cannot get further. */
  private statements(scope: Scope, at: Position, most = scope.dice.below(5)): boolean {
    const inherited = scope.values.length;
    const inheritedPointers = at.depth === 0 ? 0 : scope.pointers.length;
    for (let count = 0; count < most && this.statementsLeft > 0; count++) {
      this.statementsLeft--;
      const construct = this.statement(scope, at);
      if (construct?.exits.length === 0 && !at.inContinuing && scope.dice.chance(0.8)) {
        scope.builder.emit(Op.Unreachable, []);
        return false;
      }
      for (const result of construct?.results ?? []) scope.offer(result);
    }
    for (const pointer of scope.pointers.slice(inheritedPointers)) {
      const { mode } = pointer.type;
      if ((mode === 'function' || mode === 'private') && scope.dice.chance(0.6)) reportContents(scope, pointer);
    }
    for (const value of scope.values.slice(inherited)) {
      if (!value.op.isConstant && !value.hasUses() && scope.dice.chance(0.8)) report(scope, value);
    }
    return true;
  }

  /** Gives the construct, if it made one. */
  private statement(scope: Scope, at: Position): Instruction | undefined {
    const { dice, world } = scope;
    const nests = at.depth < DEEPEST;
    const inside = { ...at, depth: at.depth + 1 };
    const callable = this.callees.filter(({ runs }) => runs * at.runs <= MOST_RUNS);
    const isFragment = world.stage === 'fragment';
    const made = dice.oneOf<unknown>(
      [6, () => expression(scope, scope.type(), 3)],
      [4, () => declare(scope, scope.type())],
      [10, () => write(scope)],
      [3, () => loadOf(scope)],
      [2, () => report(scope, dice.recent(scope.values))],
      [callable.length > 0 && 5, () => this.call(scope, at, dice.pick(callable))],
      [nests && 7, () => this.if(scope, inside)],
      [nests && 3, () => this.switch(scope, inside)],
      [nests && at.runs * TRIPS <= MOST_RUNS && 4, () => this.loop(scope, inside)],
      [at.exits.length > 0 ? 4 : isFragment && !at.inContinuing && 1, () => this.conditionalExit(scope, at)],
      [1, () => guarded(scope, !at.inContinuing)],
      [4, () => idiom(scope)],
      ['sky' in world.globals && 8, () => useImage(scope)],
      ['roots' in world.globals && 8, () => followAddresses(scope)],
      [nests && 2, () => this.flagged(scope, inside)],
      [nests && 1, () => this.nestedIfs(scope, inside)],
      [isFragment && !at.inContinuing && 1, () => this.conditionalKill(scope)],
      [
        (isFragment || world.stage === 'workgroup') && at.depth === 0 && this.isConverged && 25,
        () => collective(scope),
      ],
    ) as Instruction | undefined;
    return made?.op.isConstruct ? made : undefined;
  }

  /** Fills a region that ends by going to `target`, unless it takes another way out. */
  private region(scope: Scope, at: Position, target: Join): void {
    if (!this.statements(scope, at)) return;
    const canLeave = at.exits.length > 0 || !at.inContinuing;
    if (canLeave && scope.dice.chance(at.exits.length > 0 ? 0.2 : 0.1)) this.exit(scope, at);
    else jump(scope, target);
  }

  private exit(scope: Scope, { exits, inContinuing }: Position): void {
    scope.dice.oneOf(
      [exits.length > 0 && 6, () => jump(scope, scope.dice.pick(exits))],
      [!inContinuing && 2, () => this.return(scope)],
      [!inContinuing && scope.world.stage === 'fragment' && 4, () => this.kill(scope)],
    );
  }

  private return(scope: Scope): void {
    const { returnType } = this.func;
    this.isConverged = false;
    scope.builder.emit(Op.Return, returnType === VOID ? [] : [randomValue(scope, returnType, 1)]);
  }

  private kill(scope: Scope): void {
    this.noteKill();
    scope.builder.emit(canDemote(scope) ? Op.Terminate : Op.Discard, []);
  }

  private conditionalKill(scope: Scope): void {
    const op = canDemote(scope) ? scope.dice.pick([Op.TerminateIf, Op.DemoteIf]) : Op.DiscardIf;
    if (op !== Op.DemoteIf) this.noteKill();
    scope.builder.emit(op, [condition(scope)]);
  }

  private noteKill(): void {
    this.kills = true;
    this.isConverged = false;
  }

  private call(scope: Scope, at: Position, { func, runs, kills }: Callee): void {
    const variableOf = ({ type }: Value): Value => {
      const visible = scope.pointers.filter((pointer) => pointer.type === type && pointer.op !== Op.Access);
      // GLSL passes a copy, so no two of its arguments are the same memory.
      const isShared = visible.length > 0 && scope.world.host !== 'webgl' && scope.dice.chance(0.8);
      return isShared ? scope.dice.recent(visible) : declare(scope, type.element);
    };
    const args = func.params.map((param) =>
      param.type.kind === 'pointer' ? variableOf(param) : randomValue(scope, param.type, 1),
    );
    const call = scope.builder.call(func, args);
    if (call.type !== VOID) scope.offer(call);
    this.runs = Math.max(this.runs, runs * at.runs);
    if (kills) this.noteKill();
  }

  /** A decision that one construct makes and the next acts on. */
  private flagged(scope: Scope, at: Position): Instruction {
    const decision = scope.builder.if(condition(scope));
    const flag = decision.target.addParam(BOOL);
    for (const region of decision.regions) {
      const arm = scope.nested(region);
      if (!this.statements(arm, at, scope.dice.below(2))) continue;
      arm.builder.jump(decision.target, [scope.dice.chance(0.7) ? arm.constant(BOOL) : condition(arm)]);
    }
    return this.if(scope, at, flag);
  }

  private nestedIfs(scope: Scope, at: Position): Instruction {
    const outer = scope.builder.if(condition(scope));
    const [then, otherwise] = outer.regions.map((arm) => scope.nested(arm));
    const inner = then.builder.if(condition(then));
    this.region(then.nested(inner.regions[0]), at, inner.target);
    jump(then.nested(inner.regions[1]), inner.target);
    for (const arm of [then, otherwise]) jump(arm, outer.target);
    return outer;
  }

  private if(scope: Scope, at: Position, test = condition(scope)): Instruction {
    const construct = scope.builder.if(test);
    if (scope.dice.chance(0.1)) construct.flags = scope.dice.pick([Flag.Flatten, Flag.DontFlatten]);
    addParams(scope, construct.target);
    const [then, otherwise] = construct.regions.map((arm) => scope.nested(arm));
    this.region(then, at, construct.target);
    if (scope.dice.chance(0.6)) this.region(otherwise, at, construct.target);
    else jump(otherwise, construct.target);
    return construct;
  }

  private conditionalExit(scope: Scope, at: Position): Instruction {
    const construct = scope.builder.if(condition(scope));
    const leaving = scope.dice.below(2);
    this.exit(scope.nested(construct.regions[leaving]), at);
    jump(scope.nested(construct.regions[1 - leaving]), construct.target);
    return construct;
  }

  private switch(scope: Scope, at: Position): Instruction {
    const { dice } = scope;
    const isBlock = dice.chance(0.25);
    const type = dice.chance(0.9) ? I32 : (scope.scalar('int') ?? I32);
    const selector = isBlock
      ? scope.number(type, 0)
      : scope.emit(
          Op.IAnd,
          type === I32 && dice.chance(0.7) ? unpredictable(scope) : randomValue(scope, type, 1),
          scope.number(type, dice.pick([3, 3, 7])),
        );
    const count = isBlock ? 1 : 1 + dice.below(4);
    const defaultIndex = dice.below(count);
    const fallenInto = Array.from({ length: count }, (_, index) => index > 0 && dice.chance(0.3));
    const entries = fallenInto.map((isFallenInto) =>
      isFallenInto ? dice.several(0, 2, () => randomValue(scope, scope.type(), 0)) : undefined,
    );

    const construct = scope.builder.switch(selector);
    addParams(scope, construct.target);
    const unused = [-1, 7, 6, 5, 4, 3, 2, 1, 0];
    const label = () => scope.number(type, unused.splice(unused.indexOf(dice.recent(unused)), 1)[0]).bits;
    for (const [index, values] of entries.entries()) {
      const isDefault = index === defaultIndex;
      const region = addCase(construct, isDefault && dice.chance(0.8) ? [] : dice.several(1, 2, label), isDefault);
      if (values !== undefined) enterWith(region, values);
    }
    const exits = [...at.exits.filter(({ owner }) => owner?.op === Op.Loop), construct.target];
    for (const [index, region] of construct.regions.entries()) {
      this.region(scope.nested(region), { ...at, exits }, construct.regions[index + 1]?.join ?? construct.target);
    }
    return construct;
  }

  private loop(scope: Scope, around: Position): Instruction {
    const { dice } = scope;
    const counter = randomCounter(scope, TRIPS);
    const carried = dice.several(0, 2, () => randomValue(scope, scope.type(), 1));
    const loop = scope.builder.loop([...carried, ...counter.firstValues]);
    if (dice.chance(0.15)) loop.flags = dice.pick([Flag.Unroll, Flag.DontUnroll]);
    const [header, latch] = loop.regions.map(joinAt);
    addParams(scope, loop.target);
    addParams(scope, latch);
    const at = { ...around, runs: around.runs * TRIPS, exits: [loop.target, latch] };
    this.runs = Math.max(this.runs, at.runs);

    const body = scope.nested(loop.regions[0]);
    const isTestedFirst = dice.chance(0.7);
    if (isTestedFirst) {
      const goesOn = dice.chance(0.5);
      const test = body.builder.if(counter.test(body, counter.read(body, header), goesOn));
      jump(body.nested(test.regions[goesOn ? 0 : 1]), test.target);
      jump(body.nested(test.regions[goesOn ? 1 : 0]), loop.target);
    }
    this.region(body, at, latch);

    const continuing = scope.nested(loop.regions[1]);
    continuing.values.unshift(...header.params);
    if (dice.chance(0.3)) this.statements(continuing, { ...at, exits: [], inContinuing: true });
    const count = counter.advance(continuing, header);
    const next = [
      ...carried.map(({ type }) => randomValue(continuing, type, 1)),
      ...counter.firstValues.map(() => count),
    ];
    if (isTestedFirst && dice.chance(0.9)) continuing.builder.jump(header, next);
    else {
      const more = isTestedFirst ? condition(continuing) : counter.test(continuing, count, true);
      continuing.builder.repeatIf(more, loop, next, valuesFor(continuing, loop.target));
    }
    return loop;
  }
}

function addParams(scope: Scope, join: Join): void {
  if (scope.dice.chance(0.6)) scope.dice.several(1, 2, () => join.addParam(scope.type()));
}

function enterWith(region: Region, values: Value[]): void {
  const join = fallthroughJoin(region);
  for (const value of values) join.addParam(value.type);
  join.jumps[0].setOperands(values);
}

function canDemote({ world }: Scope): boolean {
  return world.module.capabilities.has('DemoteToHelperInvocation');
}
