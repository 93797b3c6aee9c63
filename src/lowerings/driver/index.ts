import type { Pass } from '../../passes/pass.ts';
import { agxBindless } from './agx-bindless.ts';
import { agxUbo } from './agx-ubo.ts';
import { callsOutOfContinuing } from './calls-out-of-continuing.ts';
import { recordInfo } from './gather-info.ts';
import { gsIntrinsics } from './gs-intrinsics.ts';
import { rematerialize } from './rematerialize.ts';
import { shaderCalls } from './shader-calls.ts';
import { sysvalTableLoad } from './sysval-table-load.ts';

export const driverLowerings: readonly Pass[] = [
  callsOutOfContinuing,
  gsIntrinsics,
  shaderCalls,
  recordInfo,
  rematerialize,
  sysvalTableLoad,
  agxUbo,
  agxBindless,
];
