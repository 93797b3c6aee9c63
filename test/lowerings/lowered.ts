/** Tests of lowerings whose output is long: each checks the behaviour in full, and the lines that matter. */

import { expect } from 'vitest';
import { parsePassList } from '../../src/compile/pass-list.ts';
import { printModule } from '../../src/formats/text/index.ts';
import type { Module } from '../../src/ir/module.ts';
import { validate } from '../../src/ir/validate.ts';
import { CALLABLE_PASSES } from '../../src/lowerings/index.ts';
import { DEFAULT_SETTINGS } from '../../src/passes/pass.ts';
import { runPipeline } from '../../src/pipelines/runner.ts';
import { compareModules } from '../../src/verify/index.ts';
import { parse } from '../support/rewrite.ts';

const RUNS = 22;

export function run(module: Module, passes: string): boolean {
  const progress = runPipeline(parsePassList(passes, CALLABLE_PASSES), { ...DEFAULT_SETTINGS, module });
  validate(module);
  return progress;
}

/** Runs a pass list, whose last pass must then have no more to do. The result must, as text, behave as the source does. */
export function lower(source: string, ...passes: string[]): Module {
  const module = parse(source);
  for (const pass of passes) run(module, pass);
  expect(run(module, passes.at(-1) as string), 'a second run must find nothing').toBe(false);
  const verdict = compareModules(parse(source), parse(printModule(module)), { runs: RUNS });
  expect(verdict.kind, JSON.stringify(verdict)).toBe('same');
  return module;
}

/** The lines of its text that match, with no result names and with `_` for every other value. */
export function lines(module: Module, pattern: RegExp): string[] {
  return printModule(module)
    .split('\n')
    .filter((line) => pattern.test(line))
    .map((line) =>
      line
        .trim()
        .replace(/^%[\w.]+(: | = )/, '')
        .replace(/%[\w.]+/g, '_'),
    );
}

/** The interpreter must notice this change to a lowered shader. */
export function expectCaught(source: string, lowered: Module, from: string | RegExp, to: string): void {
  const text = printModule(lowered);
  expect(text.replace(from, to)).not.toBe(text);
  expect(compareModules(parse(source), parse(text.replace(from, to)), { runs: RUNS }).kind).toBe('differs');
}

export function shader(stage: string, globals: string, code: string, modes = ''): string {
  const declared = [...globals.matchAll(/(%\w+) = var (?:in|out) /g)].map(([, name]) => name);
  const list = declared.length === 0 ? '' : `interface(${declared.join(', ')})`;
  return `${globals}\nentry ${stage} "main" main ${list} ${modes}\nfn main() {\n${code}\nreturn\n}`;
}

export const compute = (globals: string, code: string, size = 1): string =>
  shader('GLCompute', globals, code, `@LocalSize(${size}, 1, 1)`);
