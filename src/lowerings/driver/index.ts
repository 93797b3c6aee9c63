import type { Pass } from '../../passes/pass.ts';
import { agxBindless } from './agx-bindless.ts';
import { agxUbo } from './agx-ubo.ts';
import { callsOutOfContinuing } from './calls-out-of-continuing.ts';
import { driverAlgebraic } from './driver-algebraic.ts';
import { recordInfo } from './gather-info.ts';
import { gsIntrinsics } from './gs-intrinsics.ts';
import { inputsToTop } from './inputs-to-top.ts';
import { reassociate } from './reassociate.ts';
import { rematerialize } from './rematerialize.ts';
import { shaderCalls } from './shader-calls.ts';
import { switchesToIfs } from './switches-to-ifs.ts';
import { sysvalTableLoad } from './sysval-table-load.ts';

export const driverLowerings: readonly Pass[] = [
  callsOutOfContinuing,
  switchesToIfs,
  driverAlgebraic,
  reassociate,
  inputsToTop,
  gsIntrinsics,
  shaderCalls,
  recordInfo,
  rematerialize,
  sysvalTableLoad,
  agxUbo,
  agxBindless,
];
