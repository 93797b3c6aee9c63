import { isConstant } from '../../../src/ir/constants.ts';
import type { Module } from '../../../src/ir/module.ts';

/** The module's one straight-line function, on bits. `adjust` may change the result of any instruction. */
export function compiled({ functions: [func] }: Module, adjust = (_inst, evaluate) => evaluate) {
  const insts = func.body.instructions();
  const values = [...new Set([...func.params, ...insts, ...insts.flatMap(({ operands }) => operands)])];
  const registers = values.map((value) => (isConstant(value) ? value.data : undefined));
  const result = values.indexOf(insts.pop().operands[0]);
  const steps = insts.map((inst) => ({
    evaluate: adjust(inst, inst.op.evaluator(inst)),
    sources: inst.operands.map((operand) => values.indexOf(operand)),
    args: [],
    target: values.indexOf(inst),
  }));
  return (...inputs) => {
    for (let i = 0; i < inputs.length; i++) registers[i] = inputs[i];
    for (const { evaluate, sources, args, target } of steps) {
      for (let i = 0; i < sources.length; i++) args[i] = registers[sources[i]];
      registers[target] = evaluate(args);
    }
    return registers[result] as number;
  };
}
