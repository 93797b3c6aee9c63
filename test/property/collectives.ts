/** What invocations do together. All of them must get there. */
import * as Op from '../../src/ir/ops/index.ts';
import { F32, I32, vectorOf } from '../../src/ir/types.ts';
import type { Value } from '../../src/ir/value.ts';
import { WORKGROUP_SIZE } from './declarations.ts';
import { condition, randomValue } from './expressions.ts';
import { sampleWithDerivatives } from './images.ts';
import type { Scope } from './scope.ts';

const DERIVATIVES = [Op.Ddx, Op.Ddy, Op.Fwidth];
const WORKGROUP_BARRIER = [2, 2, 0x108];
const SUBGROUP_SCOPE = 3;

export function collective(scope: Scope): void {
  const { stage, host, globals } = scope.world;
  scope.dice.oneOf(
    [stage === 'fragment' && 1, () => derive(scope)],
    [stage === 'fragment' && 'sky' in globals && 2, () => sampleWithDerivatives(scope)],
    [stage === 'workgroup' && 1, () => exchange(scope)],
    [stage === 'workgroup' && host === 'vulkan' && 1, () => subgroupOp(scope)],
  );
}

function subgroupOp(scope: Scope): void {
  const { builder, dice, world } = scope;
  const subgroup = scope.number(I32, SUBGROUP_SCOPE);
  const value = (): Value =>
    dice.chance(0.6)
      ? scope.emit(Op.IAdd, builder.load(world.globals.lane), randomValue(scope, I32, 0))
      : randomValue(scope, I32);
  dice.oneOf(
    [1, () => scope.emit(dice.pick([Op.SubgroupAll, Op.SubgroupAny]), subgroup, condition(scope))],
    [1, () => scope.emit(dice.pick([Op.SubgroupBroadcastFirst, Op.SubgroupAllEqual]), subgroup, value())],
    [
      2,
      () =>
        scope.offer(
          builder.emit(
            dice.pick([Op.SubgroupIAdd, Op.SubgroupUMin, Op.SubgroupIXor]),
            [subgroup, value()],
            [dice.below(3)],
          ),
        ),
    ],
  );
}

function derive(scope: Scope): void {
  const type = vectorOf(F32, 1 + scope.dice.below(2));
  const varying = scope.builder.load(scope.world.globals.shade);
  const lanes =
    type === F32 ? scope.builder.extract(varying, [2]) : scope.builder.emit(Op.Shuffle, [varying, varying], [0, 1]);
  scope.emit(scope.dice.pick(DERIVATIVES), scope.emit(Op.FMul, lanes, randomValue(scope, type, 1)));
}

/** Each invocation takes a value from another, through shared memory. */
function exchange(scope: Scope): void {
  const { builder, dice, world } = scope;
  const barrier = (): Value =>
    builder.emit(
      Op.ControlBarrier,
      WORKGROUP_BARRIER.map((word) => scope.number(I32, word)),
    );
  const slot = (index: Value): Value => builder.access(world.globals.exchange, [index]);
  const lane = builder.load(world.globals.lane);
  builder.store(slot(lane), scope.emit(Op.IAdd, lane, randomValue(scope, I32)));
  barrier();
  const other = scope.number(I32, dice.below(WORKGROUP_SIZE));
  scope.emit(Op.Load, slot(dice.chance(0.5) ? other : scope.emit(Op.IXor, lane, other)));
  barrier();
}
