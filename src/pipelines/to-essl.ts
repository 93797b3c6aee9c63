/** Brings a module into the form that the GLSL ES writer takes. */

import { hasWebgl1Limits } from '../ir/essl.ts';
import {
  esslBlocks,
  esslFunctions,
  esslInitializers,
  esslLoops,
  esslOperations,
  esslOutputs,
  esslSwitches,
} from '../lowerings/to-essl/index.ts';
import { dce } from '../passes/control-flow/dce.ts';
import { dissolveBlocks } from '../passes/control-flow/dissolve-blocks.ts';
import { removePhis } from '../passes/control-flow/remove-phis.ts';
import { eraseUnused } from '../passes/values/erase-unused.ts';
import { ifProgress, type Pipeline, sequence, using, when } from './pipeline.ts';
import { PROMOTE_VARIABLES } from './portable.ts';

const DISSOLVE = using(dissolveBlocks, { maxMerges: Infinity });

export const TO_ESSL: Pipeline = sequence(
  esslFunctions,
  // A loop's counter is found as a param, whether the optimizer has run or not.
  when({ label: "WebGL 1's limits hold", holds: ({ module }) => hasWebgl1Limits(module) }, PROMOTE_VARIABLES),
  ifProgress(DISSOLVE, removePhis),
  ifProgress(esslBlocks, DISSOLVE, removePhis, dce),
  ifProgress(esslLoops, eraseUnused),
  esslSwitches,
  esslOperations,
  ifProgress(esslInitializers, eraseUnused),
  esslOutputs,
);
