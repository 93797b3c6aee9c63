import { PASS_GROUPS } from '../passes/index.ts';
import type { Pass } from '../passes/pass.ts';
import { aluLowerings } from './alu/index.ts';
import { bufferLowerings } from './buffers/index.ts';
import { driverLowerings } from './driver/index.ts';
import { lowerEssl } from './essl/index.ts';
import { fixedFunctionLowerings } from './fixed-function/index.ts';
import { hlslLowerings } from './hlsl/index.ts';
import { ioLowerings } from './io/index.ts';
import { scalarLowerings } from './scalar/index.ts';
import { systemValueLowerings } from './system-values/index.ts';
import { textureLowerings } from './textures/index.ts';
import { lowerWgsl } from './wgsl/index.ts';

/** The optimizations and then the lowerings, by subject, in the order of `burnish passes` and the manual. */
export const CALLABLE_GROUPS: Readonly<Record<string, readonly Pass[]>> = {
  ...PASS_GROUPS,
  'Lowering to scalars': scalarLowerings,
  'Lowering arithmetic': aluLowerings,
  'Lowering textures': textureLowerings,
  'Lowering fixed functions': fixedFunctionLowerings,
  'Lowering inputs and outputs': ioLowerings,
  'Lowering system values': systemValueLowerings,
  'Lowering buffers': bufferLowerings,
  'Lowering WGSL and GLSL ES': [lowerWgsl, lowerEssl],
  'Legalizing HLSL': hlslLowerings,
  'Lowering for drivers': driverLowerings,
};

/** All that a pass list can name. */
export const CALLABLE_PASSES: readonly Pass[] = Object.values(CALLABLE_GROUPS).flat();
