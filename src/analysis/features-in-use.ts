/** What a shader shows about the tools that take it: that they have the features which it uses. */
import { isConstant } from '../ir/constants.ts';
import { ALL_FEATURES, Feature, type Features, featuresOf, featuresOfConstant } from '../ir/features.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { Func, Module } from '../ir/module.ts';
import * as Op from '../ir/ops/index.ts';
import { hasSideEffects } from '../ir/side-effects.ts';
import { calleesFirst, walk } from '../ir/walk.ts';

/** No error shows that a tool misreads these, so one use says nothing for another. */
const MISREAD = Feature.UnusualComparisons | Feature.BulkLoads;

/** A translator takes one entry point at a time, so only what every entry point uses is known to be there. */
export function provenFeatures(module: Module): Features {
  let proven = module.entryPoints.length === 0 ? 0 : ALL_FEATURES & ~MISREAD;
  for (const { func } of module.entryPoints) proven &= featuresReachedFrom(func);
  return proven;
}

/** Those of the code that a translator writes out: it skips the functions and the values that nothing uses. */
export function featuresReachedFrom(entry: Func): Features {
  let features = 0;
  for (const { body } of calleesFirst([entry])) {
    walk(body, (inst) => {
      if (!inst.hasUses() && !hasSideEffects(inst) && !inst.op.isTerminator) return;
      features |= featuresOf(inst) | featuresOfMemory(inst);
      for (const operand of inst.operands) if (isConstant(operand)) features |= featuresOfConstant(operand);
    });
  }
  return features;
}

/** Memory is where integers have a sign, and a global shows only through the code that uses it. */
function featuresOfMemory({ op, operands }: Instruction): Features {
  if (op !== Op.Load && op !== Op.Store && op !== Op.Access) return 0;
  const [pointer] = operands;
  const { scalar } = pointer.type.element;
  const sign = scalar.kind === 'int' && !scalar.signed ? Feature.Unsigned : 0;
  return pointer.op === Op.Variable ? sign | featuresOf(pointer as Instruction) : sign;
}
