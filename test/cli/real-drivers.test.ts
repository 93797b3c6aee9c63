/** Mesa's own drivers, which the command under test fetches into `.tools`. */
import { existsSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { TOOLS } from '../../scripts/install.ts';
import { figuresByKey, readRun } from '../../src/stats/read-run.ts';
import { STAGE_SOURCES } from '../drivers/stages.ts';
import { compileGlsl, disassemble } from '../support/khronos.ts';
import { LONG } from '../support/long.ts';
import { sandbox } from './sandbox.ts';

const HAS_APT = existsSync('/usr/bin/apt-get');
const SINES = `layout(binding = 0) buffer Data { float data[]; };
  void main() { float x = data[0]; for (int i = 0; i < 20; i++) x = sin(x) * data[i + 1]; data[0] = x; }`;

function withMesa() {
  const shader = (source, stage) => compileGlsl(`#version 460\n${source}`, stage, ['--target-env', 'vulkan1.2']);
  const files = Object.entries(STAGE_SOURCES).map(([stage, source]) => [`in/a.${stage}.spv`, shader(source, stage)]);
  const box = sandbox({ ...Object.fromEntries(files), 'in/sines.spv': shader(SINES, 'comp') });
  const run = (args: string) => box.shell(`XDG_CACHE_HOME="${TOOLS}/cache" burnish ${args}`);
  expect(run('drivers install')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^radeon .* ready: .*Mesa/),
  });
  return { ...box, run };
}

test.runIf(HAS_APT)('each of the five drivers compiles every stage that it has', LONG, () => {
  const { run, read } = withMesa();
  const names = ['radeon', 'intel', 'adreno', 'apple', 'nvidia'];
  const { status, stderr } = run(`stats --driver ${names} --no-driver-cache in -o runs`);
  expect(status, stderr).toBe(0);
  expect(stderr).toContain('left out 1 shader: driver adreno has no figures for TaskEXT');
  for (const name of names) {
    const figures = figuresByKey(readRun(read(`runs/${name}.txt`).toString()));
    const instructions = (key) => figures.get(key)?.instructions ?? 0;
    for (const key of ['vert.spv - VS', 'tesc.spv - TCS', 'tese.spv - TES', 'geom.spv - GS', 'frag.spv - FS'])
      expect(instructions(`a.${key}`), `${name} ${key}`).toBeGreaterThan(0);
    expect(instructions('sines.spv - CS'), name).toBeGreaterThan(instructions('a.comp.spv - CS') + 20);
  }
  expect(run('stats --driver radeon:navi31 --asm in/sines.spv').stdout).toMatch(/v_sin_f32[\s\S]*NAVI31/);
});

test.runIf(HAS_APT)('tuning regroups a product for Radeon, and leaves it to the preamble on Adreno', LONG, () => {
  const { run, path } = withMesa();
  writeFileSync(
    path('chain.vert'),
    `#version 450
    layout(binding = 0) uniform Scene { mat4 projection, view, model; };
    layout(location = 0) in vec4 corner;
    void main() { gl_Position = projection * view * model * corner; }`,
  );
  const products = (driver) =>
    disassemble(run(`opt --tune ${driver} --float-mode relaxed chain.vert -o -`).bytes).match(/MatrixTimesMatrix/g) ??
    [];
  expect([products('radeon').length, products('adreno').length]).toEqual([0, 2]);
});
