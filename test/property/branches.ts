/** Jumps, and small constructs that hold no further statements. */
import type { Instruction } from '../../src/ir/instruction.ts';
import type { Join } from '../../src/ir/join.ts';
import * as Op from '../../src/ir/ops/index.ts';
import { I32 } from '../../src/ir/types.ts';
import type { Value } from '../../src/ir/value.ts';
import { randomValue, unpredictable } from './expressions.ts';
import type { Scope } from './scope.ts';

export function valuesFor(scope: Scope, target: Join): Value[] {
  return target.params.map(({ type }) => randomValue(scope, type, scope.dice.below(2)));
}

export function jump(scope: Scope, target: Join): void {
  scope.builder.jump(target, valuesFor(scope, target));
}

/** Code that is defined only under its condition, and so may not be speculated. */
export function guarded(scope: Scope, mayBeUnreachable: boolean): Instruction {
  const { dice, builder } = scope;
  const k = (value: number): Value => scope.number(I32, value);
  const x = scope.emit(Op.IAnd, unpredictable(scope), k(7));
  const guard = (test: Value, arm: (inner: Scope) => Value | undefined): Instruction => {
    const construct = builder.if(test);
    const [then, otherwise] = construct.regions.map((region) => scope.nested(region));
    construct.target.addParam(I32);
    const result = arm(then);
    if (result === undefined) then.builder.emit(Op.Unreachable, []);
    else then.builder.jump(construct.target, [result]);
    jump(otherwise, construct.target);
    return construct;
  };
  const { uniforms, apart } = scope.world.globals;
  const element = ({ builder }: Scope): Value => builder.load(builder.access(dice.pick([uniforms, apart]), [k(0), x]));
  return dice.oneOf(
    [2, () => guard(scope.emit(Op.INe, x, k(0)), (inner) => inner.emit(Op.UDiv, randomValue(inner, I32, 0), x))],
    [2, () => guard(scope.emit(Op.ULt, x, k(4)), element)],
    [mayBeUnreachable && 1, () => guard(scope.emit(Op.ULt, k(7), x), () => undefined)],
  );
}
