/** The steps of `pipelines/to-essl.ts`. They hold only in its order, so a pass list cannot name them. */
import { Builder } from '../../ir/builder.ts';
import { ESSL_DIALECT } from '../../ir/dialect.ts';
import { BurnishError } from '../../ir/error.ts';
import { Feature } from '../../ir/features.ts';
import { removeUnreachableFunctions } from '../../passes/module/call-graph.ts';
import { functionPass, modulePass } from '../../passes/pass.ts';
import { lowerSwitches } from '../to-source/switches.ts';
import { flagEarlyExits } from './blocks.ts';
import { mergeInitializers } from './initializers.ts';
import { shapeLoops } from './loops.ts';
import { lowerOperations } from './operations.ts';
import { keepColourWritten } from './outputs.ts';

export const esslFunctions = modulePass(
  { name: 'essl-functions', summary: 'Takes only a WebGL shader, and removes the functions that it never calls.' },
  ({ module }) => {
    if (module.dialect !== ESSL_DIALECT)
      throw new BurnishError('only a WebGL shader can be written as GLSL: SPIR-V and WGSL are not translated to it');
    return removeUnreachableFunctions(module);
  },
);

export const esslBlocks = functionPass(
  { name: 'essl-blocks', summary: 'Gives flags to the early exits that plain ifs cannot replace.' },
  (func, { module }) => flagEarlyExits(func, new Builder(module)),
);

export const esslLoops = modulePass(
  { name: 'essl-loops', summary: 'Brings loops into the form of a for statement.' },
  ({ module }) => shapeLoops(module),
);

export const esslSwitches = functionPass(
  { name: 'essl-switches', summary: 'Replaces fall-through, and breaks that leave a loop from within a switch.' },
  (func, { module }) => lowerSwitches(func, new Builder(module)),
);

export const esslOperations = modulePass(
  { name: 'essl-operations', summary: 'Spells out the ops that GLSL ES lacks.' },
  ({ module }) => lowerOperations(module),
);

export const esslInitializers = functionPass(
  { name: 'essl-initializers', summary: 'Makes one initializer of the constants that fill a local array.' },
  (func, { module }) => module.mayUse(Feature.ArrayValues) && mergeInitializers(func, module.constants),
);

export const esslOutputs = modulePass(
  { name: 'essl-outputs', summary: 'Keeps a store to the colour of a fragment shader that had one.' },
  ({ module }) => keepColourWritten(module),
);
