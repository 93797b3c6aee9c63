/** Before-and-after tests of passes, written as IR text. */
import { expect } from 'vitest';
import { protectFloats } from '../../src/analysis/float-protection.ts';
import { parseModule, printModule } from '../../src/formats/text/index.ts';
import type { Module } from '../../src/ir/module.ts';
import { validate } from '../../src/ir/validate.ts';
import { DEFAULT_SETTINGS, type Pass, type Settings } from '../../src/passes/pass.ts';
import { type Step, sequence } from '../../src/pipelines/pipeline.ts';
import { runPipeline } from '../../src/pipelines/runner.ts';
import { compareModules } from '../../src/verify/index.ts';

export { using } from '../../src/pipelines/pipeline.ts';

export interface Rewrite {
  readonly before: string;
  readonly after: string;
  readonly settings?: Partial<Settings>;
  /** Why no input can tell whether the two behave alike, as when `before` never ends. */
  readonly inconclusive?: string;
}

/** Parses IR text that may lack its header. Line numbers stay as they are. */
export function parse(text: string): Module {
  return parseModule(/^\s*burnish-ir/.test(text) ? text : `burnish-ir 1 ${text}`);
}

/** The text by which modules are compared: values are numbered, so their names do not matter. */
export function canonical(module: Module): string {
  return printModule(module, { valueNames: false });
}

export function expectRewrite(subject: Pass | Step, { before, after, settings, inconclusive }: Rewrite): void {
  const module = parse(before);
  const expected = canonical(protecting(parse(after)));
  const progress = run(subject, module, settings);
  expect(canonical(module)).toBe(expected);
  expect(progress, 'the first run must report progress').toBe(true);
  const verdict = compareModules(parse(before), module, { floatMode: settings?.floatMode, runs: 44 });
  expect(verdict.kind, JSON.stringify(verdict)).toBe(inconclusive === undefined ? 'same' : 'inconclusive');
  expectSettled(subject, module, settings, 'a second run');
}

export function expectUnchanged(subject: Pass | Step, text: string, settings?: Partial<Settings>): void {
  expectSettled(subject, protecting(parse(text)), settings, 'the run');
}

/** As the runner hands it to a pass. */
function protecting(module: Module): Module {
  protectFloats(module);
  return module;
}

function expectSettled(subject: Pass | Step, module: Module, settings: Rewrite['settings'], which: string): void {
  const before = printModule(module);
  const progress = run(subject, module, settings);
  expect(printModule(module), `${which} must change nothing`).toBe(before);
  expect(progress, `${which} must report no progress`).toBe(false);
}

/** Validates after every pass. */
function run(subject: Pass | Step, module: Module, settings: Rewrite['settings']): boolean {
  return runPipeline(
    sequence(subject),
    { ...DEFAULT_SETTINGS, ...settings, module },
    {
      around(_, runPass) {
        const progress = runPass();
        validate(module);
        expect(protectFloats(module), 'floats must be protected after every pass').toBe(false);
        return progress;
      },
      unsettled: () => expect.unreachable('the passes never settle'),
    },
  );
}
