import { expect } from 'vitest';
import { type ReadOptions, readSpirv, writeSpirv } from '../../../src/formats/spirv/index.ts';
import { validate } from '../../../src/ir/validate.ts';
import { DEFAULT_SETTINGS } from '../../../src/passes/pass.ts';
import type { Pipeline } from '../../../src/pipelines/pipeline.ts';
import { runPipeline } from '../../../src/pipelines/runner.ts';
import { compareModules } from '../../../src/verify/index.ts';
import { expectValidSpirv } from '../../support/khronos.ts';

export function rewritten(bytes: Uint8Array, pipeline: Pipeline = [], options?: ReadOptions): Uint8Array {
  const module = readSpirv(bytes, options);
  validate(module);
  runPipeline(pipeline, { ...DEFAULT_SETTINGS, module }, { unsettled: () => expect.unreachable('never settles') });
  validate(module);
  const written = writeSpirv(module);
  expectValidSpirv(written);
  return written;
}

/** Reads, runs the pipeline and writes. The output must be valid and behave as the input does. */
export function expectPreserved(bytes: Uint8Array, pipeline: Pipeline = []): Uint8Array {
  const written = rewritten(bytes, pipeline);
  expect(compareModules(readSpirv(bytes), readSpirv(written))).toMatchObject({ kind: 'same' });
  return written;
}
