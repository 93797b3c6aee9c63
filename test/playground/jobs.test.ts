import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { EXAMPLES } from '../../playground/examples/index.ts';
import { DEFAULT_SETTINGS } from '../../playground/session/session.ts';
import { TARGET_TITLES } from '../../playground/session/targets.ts';
import { figuresOf } from '../../playground/workers/figures.ts';
import { judgeRun, listingOf, optimizeJob } from '../../playground/workers/jobs.ts';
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
  expect(steps[index].ir.text).not.toBe(steps[index - 1].ir.text);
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
  const { run, steps } = await optimizeJob(jobOf(settings));
  expect(run.output).toEqual(optimize(first.source.content, options).output);
  expect(steps.filter(({ pass }) => pass === 'input')).toEqual([steps[0]]);
  expect(figuresOf(run)).toHaveLength(1);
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

const SPIRV = readFileSync('examples/lighting.frag.spv');
const GLSL =
  'void main() {\r\n  vec4 v = gl_FragCoord;\r\n  for (int i = 0; i < 99; i++)\r\n    v = sqrt(v);\r\n  OUT = v;\r\n}';

test.each([
  ['WGSL', 'wgsl', '@fragment fn f(@location(0) x: f32) -> @location(0) f32 {\n  return 1 +\n    sqrt(x);\n}'],
  ['WebGL’s GLSL', 'frag', `precision highp float;\n${GLSL.replace('OUT', 'gl_FragColor')}`],
  ['Vulkan’s GLSL', 'frag', `#version 450\nlayout(location = 0) out vec4 OUT;\n${GLSL}`],
  ['IR text', 'bir', `// moved down\n${listingOf(SPIRV).replace('normalize', 'sqrt')}`],
  ['SPIR-V', 'spv', optimize(listingOf(SPIRV).replace('normalize', 'sqrt'), { passes: '', to: 'spirv' }).output],
])('an instruction from %s knows its line at every step, and the output does not', async (_, language, content) => {
  const { steps, listing } = await optimizeJob(jobOf({ output: 'ir' }, { name: 'a', language, content }));
  const lineIn = (text) => text.split('\n').findIndex((line) => /\bsqrt\b/.test(line));
  const expected = lineIn(language === 'spv' ? listingOf(content) : content) + 1;
  expect(expected).toBeGreaterThan(1);
  for (const { ir } of steps) {
    expect(ir.sourceLines[lineIn(ir.text)]).toBe(expected);
    expect(ir.text + listing).not.toContain(' at "');
  }
});

test('GLSL that is optimized in excerpts claims no lines', async () => {
  const content = `precision highp float;\n#include <a>\n${GLSL.replace('OUT', 'gl_FragColor')}`;
  const { steps, scene } = await optimizeJob(jobOf({}, { name: 'a', language: 'frag', content }));
  expect(steps.flatMap(({ ir }) => ir.sourceLines).filter((line) => line > 0)).toEqual([]);
  expect(scene).toContain('cannot be drawn: the text of this include is not known');
});

test('the menu has every target', () => {
  expect(Object.keys(TARGET_TITLES).sort()).toEqual(TARGETS.map(({ name }) => name).sort());
});
