import { expect } from 'vitest';
import { compile } from '../../src/compile/compile.ts';
import { FULL_KIT } from '../../src/compile/kits/full.ts';
import { planFor } from '../../src/compile/plan.ts';
import { checkOutput } from '../../src/compile/self-check.ts';
import { parseModule } from '../../src/formats/text/index.ts';
import { validate } from '../../src/ir/validate.ts';
import { opsOf } from '../lowerings/portable.ts';
import { compileGlsl } from '../support/khronos.ts';

export const shader = (stage, text, env = 'vulkan1.1') =>
  compileGlsl(`#version 460\n${text}`, stage, ['--target-env', env]);

/** Checks that the pipeline settles, and leaves valid IR that does what the source does. */
export function lower(input, options) {
  const plan = planFor(FULL_KIT, options, input);
  const result = compile(input, plan);
  expect(result.warnings).toEqual([]);
  const module = parseModule(result.output as string);
  validate(module);
  expect(checkOutput(input, result.output, plan).kind).toBe('same');
  return { ...result, module, ops: opsOf(module) };
}
