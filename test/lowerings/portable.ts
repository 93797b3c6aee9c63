/** Tests of lowerings that go from SPIR-V to SPIR-V. */

import { expect } from 'vitest';
import { parsePassList } from '../../src/compile/pass-list.ts';
import { readSpirv, writeSpirv } from '../../src/formats/spirv/index.ts';
import { cloneModule } from '../../src/ir/clone.ts';
import type { Module } from '../../src/ir/module.ts';
import { validate } from '../../src/ir/validate.ts';
import { walkModule } from '../../src/ir/walk.ts';
import { CALLABLE_PASSES } from '../../src/lowerings/index.ts';
import { DEFAULT_SETTINGS } from '../../src/passes/pass.ts';
import { runPipeline } from '../../src/pipelines/runner.ts';
import { compareModules } from '../../src/verify/index.ts';
import { compileGlsl, expectValidSpirv } from '../support/khronos.ts';

export const glsl = (stage, text) =>
  readSpirv(compileGlsl(`#version 460\n${text}`, stage, ['--target-env', 'vulkan1.1']));

/** A copy of the module after a pass list. */
export function lowered(source: Module, list: string): Module {
  const module = cloneModule(source);
  runPipeline(
    parsePassList(list, CALLABLE_PASSES),
    { ...DEFAULT_SETTINGS, module },
    { unsettled: () => expect.unreachable('never settles') },
  );
  validate(module);
  return module;
}

/** Lowerings round as a driver does. Exact code must still keep every bit. */
export function expectAlike(expected: Module, actual: Module): void {
  const verdict = compareModules(expected, actual, { runs: 22, floatMode: 'relaxed' });
  expect(verdict.kind, JSON.stringify(verdict)).toBe('same');
}

/** The passes give a valid Vulkan shader that does what `expected` does. */
export function expectPortable(source: Module, list: string, expected = source): Module {
  if (expected !== source) expect(compareModules(expected, source).kind, 'before the passes').toBe('differs');
  const module = lowered(source, list);
  const bytes = writeSpirv(module);
  expectValidSpirv(bytes);
  expectAlike(expected, readSpirv(bytes));
  return module;
}

export function instructionsOf(module: Module) {
  const all = [];
  walkModule(module, (inst) => all.push(inst));
  return all;
}

export const opsOf = (module: Module) => instructionsOf(module).map(({ op }) => op.name);
