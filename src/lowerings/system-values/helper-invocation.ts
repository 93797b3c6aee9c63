/**
 * Tells a helper invocation by its coverage, for hardware that has no helper bit.
 *
 *     HelperInvocation          (SampleMask & (1 << SampleId)) == 0
 *
 * The mask does not change with a demote, so every query first goes through `is-helper-invocation`.
 */
import { Builder } from '../../ir/builder.ts';
import * as Op from '../../ir/ops/index.ts';
import { I32 } from '../../ir/types.ts';
import { modulePass } from '../../passes/pass.ts';
import { loadSystemValue, replaceBuiltIn } from './built-ins.ts';
import { trackHelpers } from './is-helper-invocation.ts';

export const helperInvocation = modulePass(
  { name: 'helper-invocation', summary: 'Tells a helper invocation by whether it covers its own sample.' },
  ({ module }) => {
    if (!module.entryPoints.some(({ stage }) => stage === 'Fragment')) return false;
    const { constants, functions } = module;
    const builder = new Builder(module);
    replaceBuiltIn(builder, functions, 'HelperInvocation', () => builder.emit(Op.IsHelper, []));
    if (!trackHelpers(module)) return false;
    return replaceBuiltIn(builder, functions, 'HelperInvocation', () => {
      const own = builder.emit(Op.IShl, [constants.i32(1), loadSystemValue(builder, 'SampleId', I32)]);
      const covered = builder.emit(Op.IAnd, [loadSystemValue(builder, 'SampleMask', I32), own]);
      return builder.emit(Op.IEq, [covered, constants.i32(0)]);
    });
  },
);
