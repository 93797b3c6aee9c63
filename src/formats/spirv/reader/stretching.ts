import { BurnishError, Unmodelled } from '../../../ir/error.ts';
import type { Module } from '../../../ir/module.ts';

/**
 * Capabilities that let core instructions do more than the core allows, in ways that the reader knows only in part.
 * In a module that has one, a broken rule is no proof of a fault.
 */
const STRETCHING = new Set([
  'ArbitraryPrecisionIntegersALTERA',
  'AtomicFloat16VectorNV',
  'BindlessTextureNV',
  'ConstantDataKHR',
  'DescriptorHeapEXT',
  'Float16ImageAMD',
  'FunctionPointersINTEL',
  'Int4TypeINTEL',
  'LongCompositesINTEL',
  'LongVectorEXT',
  'MaskedGatherScatterINTEL',
  'Shader64BitIndexingEXT',
  'ShaderEnqueueAMDX',
  'SpecConditionalINTEL',
  'UntypedPointersKHR',
  'VectorAnyINTEL',
  'VectorComputeINTEL',
]);

/** `error`, or an `Unmodelled` in its place if it is about the module and a capability may explain it. */
export function excused(error: unknown, module: Module): unknown {
  if (!(error instanceof BurnishError) || error instanceof Unmodelled || error.place === undefined) return error;
  const capability = [...module.capabilities].find((name) => STRETCHING.has(name));
  return capability === undefined
    ? error
    : new Unmodelled(`${capability} is supported only in part: ${error.reason}`, error.place);
}
