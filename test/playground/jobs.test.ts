import { expect, test } from 'vitest';
import { EXAMPLES } from '../../playground/examples/index.ts';
import { DEFAULT_SETTINGS } from '../../playground/session/session.ts';
import { TARGET_TITLES } from '../../playground/session/targets.ts';
import { judgeRun, optimizeJob } from '../../playground/workers/jobs.ts';
import { optimize } from '../../src/index.ts';
import { TARGETS } from '../../src/targets/index.ts';

const [{ session: first }] = EXAMPLES;
const jobOf = (settings, source = first.source) => ({ source, settings: { ...DEFAULT_SETTINGS, ...settings } });

test.each(EXAMPLES)('the example $title shows off its pass', async ({ session }) => {
  const { pass } = session.focus;
  expect(session.source.content).toContain(`\`${pass}\``);
  const { run, steps, warnings } = await optimizeJob(session);
  const index = steps.findIndex((step) => step.pass === pass);
  expect(index).toBeGreaterThan(0);
  expect(steps[index].ir).not.toBe(steps[index - 1].ir);
  // No other pass would have done the same.
  const options = { final: true, file: run.file, floatMode: session.settings.floatMode };
  expect(optimize(run.input, options).output).toEqual(run.output);
  expect(optimize(run.input, { ...options, skipPasses: [pass] }).output).not.toEqual(run.output);
  expect(warnings).toEqual([]);
  expect(judgeRun(run).verdict.kind).toBe('same');
});

test.each([
  [{}, {}],
  [
    { pipeline: '-Os', output: 'minified' },
    { passes: '-Os', minify: true },
  ],
  [
    { pipeline: 'list', output: 'ir' },
    { passes: DEFAULT_SETTINGS.passList, to: 'ir' },
  ],
  [{ pipeline: 'list', passList: '' }, { passes: '' }],
  [
    { floatMode: 'exact', output: 'spirv' },
    { floatMode: 'exact', to: 'spirv' },
  ],
  [{ target: 'v3d', pipeline: '-Os', output: 'minified' }, { target: 'v3d' }],
])('with %o the output is that of the library', async (settings, options) => {
  const { run, steps, figures } = await optimizeJob(jobOf(settings));
  expect(run.output).toEqual(optimize(first.source.content, options).output);
  expect(steps.filter(({ pass }) => pass === 'input')).toEqual([steps[0]]);
  expect(figures.value.after).toHaveLength(1);
});

test('a function counts once for each call', async () => {
  const content = `burnish-ir 1
    entry GLCompute "main" main @LocalSize(1, 1, 1)
    fn twice(%x: f32) -> f32 {
      %y = fadd %x, %x
      return %y
    }
    fn main() {
      %a = call twice(1.0)
      %b = call twice(%a)
      return
    }`;
  const { steps } = await optimizeJob(jobOf({ output: 'ir' }, { name: 'a', language: 'bir', content }));
  expect([steps[0].size, steps.at(-1).size]).toEqual([7, 1]);
});

test('the menu has every target', () => {
  expect(Object.keys(TARGET_TITLES).sort()).toEqual(TARGETS.map(({ name }) => name).sort());
});
