/** Pipelines for output that is measured as text, where a phi is a variable and a folded constant has many digits. */
import { dce } from '../passes/control-flow/dce.ts';
import { deadCf } from '../passes/control-flow/dead-cf.ts';
import { dissolveBlocks } from '../passes/control-flow/dissolve-blocks.ts';
import { removePhis } from '../passes/control-flow/remove-phis.ts';
import { inline } from '../passes/module/inline.ts';
import { sweep } from '../passes/module/sweep.ts';
import { removeDeadVariables } from '../passes/variables/remove-dead-variables.ts';
import { splitStructVars } from '../passes/variables/split-struct-vars.ts';
import { varsToSsa } from '../passes/variables/vars-to-ssa.ts';
import { constantFolding, copyProp, cse, deref } from '../passes/visitors.ts';
import { loop, omitting, type Pipeline, sequence, using } from './pipeline.ts';
import { OPTIMIZE, OPTIMIZE_SIZE } from './portable.ts';

const TIDY = loop(
  deref,
  splitStructVars,
  varsToSsa,
  removePhis,
  copyProp,
  constantFolding,
  deadCf,
  dce,
  removeDeadVariables,
);

/** Keeps the functions and the shape of their control flow, and mixes no values. */
export const GENTLE: Pipeline = sequence(sweep, TIDY, sweep);

const without = (pipeline: Pipeline, ...names: string[]): Pipeline =>
  omitting(pipeline, ({ pass }) => names.includes(pass.name));

/** Each gives the shortest text for some shaders. */
export const SHORT_TEXT: readonly Pipeline[] = [
  GENTLE,
  sequence(using(inline, { budget: 0 }), TIDY, dissolveBlocks, cse, TIDY, sweep),
  without(OPTIMIZE_SIZE, 'inline', 'loop-unroll', 'gcm', 'merge-loads'),
  without(OPTIMIZE, 'loop-unroll', 'gcm', 'merge-loads', 'vectorize', 'algebraic-late'),
];
