import { dce } from '../passes/control-flow/dce.ts';
import { deadCf } from '../passes/control-flow/dead-cf.ts';
import { removePhis } from '../passes/control-flow/remove-phis.ts';
import { sweep } from '../passes/module/sweep.ts';
import { removeDeadVariables } from '../passes/variables/remove-dead-variables.ts';
import { splitStructVars } from '../passes/variables/split-struct-vars.ts';
import { varsToSsa } from '../passes/variables/vars-to-ssa.ts';
import { constantFolding, copyProp, deref } from '../passes/visitors.ts';
import { loop, type Pipeline, sequence } from './pipeline.ts';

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
