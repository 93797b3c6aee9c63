/** What a shader shows about the tools that take it: that they have the features which it uses. */

import type { Constant } from '../ir/constants.ts';
import { ALL_FEATURES, Feature, type Features, featuresOf, featuresOfConstant } from '../ir/features.ts';
import type { Instruction } from '../ir/instruction.ts';
import { exportedFunctions } from '../ir/linkage.ts';
import type { Func, Module } from '../ir/module.ts';
import * as Op from '../ir/ops/index.ts';
import { hasSideEffects } from '../ir/side-effects.ts';
import { freshMark, type Value } from '../ir/value.ts';
import { calleesFirst, walk } from '../ir/walk.ts';

/** No error shows that a tool misreads these, so one use says nothing for another. */
const MISREAD = Feature.UnusualComparisons | Feature.BulkLoads;

/** A translator takes one entry point at a time, so only what every entry point and export uses is known to be there. */
export function provenFeatures(module: Module): Features {
  const roots = [...module.entryPoints.map(({ func }) => func), ...exportedFunctions(module)];
  let proven = roots.length === 0 ? 0 : ALL_FEATURES & ~MISREAD;
  for (const func of roots) proven &= featuresReachedFrom(func);
  return proven;
}

/** Those of the code that a translator writes out: it skips the functions and the values that nothing uses. */
export function featuresReachedFrom(entry: Func): Features {
  const seen = freshMark();
  const isNew = (value: Value): boolean => {
    if (value.mark === seen) return false;
    value.mark = seen;
    return true;
  };
  let features = 0;
  const visit = (inst: Instruction): void => {
    const { op, operands } = inst;
    if (inst.firstUse === undefined && !op.isTerminator && !hasSideEffects(inst)) return;
    features |= featuresOf(inst);
    if ((op === Op.Load || op === Op.Store || op === Op.Access) && isNew(operands[0]))
      features |= featuresOfMemory(operands[0]);
    for (let i = 0; i < operands.length; i++) {
      const operand = operands[i];
      if (operand.op === Op.Constant && isNew(operand)) features |= featuresOfConstant(operand as Constant);
    }
  };
  for (const { body } of calleesFirst([entry])) walk(body, visit);
  return features;
}

/** Memory is where integers have a sign, and a global shows only through the code that uses it. */
function featuresOfMemory(pointer: Value): Features {
  const { scalar } = pointer.type.element;
  const sign = scalar.kind === 'int' && !scalar.signed ? Feature.Unsigned : 0;
  return pointer.op === Op.Variable ? sign | featuresOf(pointer as Instruction) : sign;
}
