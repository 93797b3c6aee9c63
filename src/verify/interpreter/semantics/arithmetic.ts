import { isDefined } from '../../../ir/ops/evaluators.ts';
import { Effect, type Evaluate, type Evaluator, type OpInfo, type Site } from '../../../ir/ops/op.ts';
import type { Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { isObservable } from '../float-observer.ts';
import { evaluatorWith, NAN_HABITS, type NanHabit } from '../nan-habits.ts';
import { type Meaning, single } from './define.ts';

/** Any op that has an evaluator. */
export const arithmetic: Meaning = single((inst) => {
  const evaluate = (inst.op.evaluator as Evaluator)(inst);
  if (inst.op.has(Effect.MayFault)) {
    const fault = `runs ${inst.op.name} on operands for which it is undefined`;
    return (args, { run }) => {
      const result = evaluate(args);
      if (!isDefined(result)) run.noteFault(fault, isDefined(args));
      return result;
    };
  }
  if (!isObservable(inst)) return evaluate;
  const habitual = inst.op.variesOnNaN
    ? new Map(NAN_HABITS.map((habit) => [habit, evaluatorWith(habit, inst)]))
    : undefined;
  return (args, { run }) => {
    const { floats } = run;
    const chosen = habitual?.get(run.inputs.recipe.nanHabit as NanHabit) ?? evaluate;
    return floats === undefined ? chosen(args) : floats.evaluate(inst, chosen, args);
  };
});

/** The arithmetic of `op` on operands of the type of `like`, for an op that is defined in its terms. */
export function evaluatorOn(op: OpInfo, like: Value, arity: number, type: Type = like.type): Evaluate {
  const site: Site = { type, operands: new Array<Value>(arity).fill(like), literals: [] };
  return (op.evaluator as Evaluator)(site);
}
