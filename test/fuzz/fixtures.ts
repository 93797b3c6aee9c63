/** What the mutants are made from. */
import { readFileSync } from 'node:fs';
import { optimize } from '../../src/index.ts';
import { VALID as WEBGL } from '../formats/essl/reader/valid.ts';
import { VALID } from '../formats/wgsl/reader/valid.ts';
import { compileFixture, GLSL_FIXTURES } from '../support/spirv.ts';

/** The smallest come last, and are chosen most often. */
export interface Fixtures {
  readonly spirv: readonly Uint8Array[];
  readonly wgsl: readonly string[];
  readonly vert: readonly string[];
  readonly frag: readonly string[];
  readonly ir: readonly string[];
  readonly run: readonly string[];
}

/** Larger shaders are slower, and no better at finding faults. */
const LONGEST_TEXT = 5000;

const DRIVERS_RUNS = [
  `a.shader_test - VS SIMD8 shader: 41 inst, 1 loops, 302 cycles, 0:0 spills:fills, scheduled with mode top-down, Promoted 0 constants
a.shader_test - FS SIMD16 shader: 12 inst, 0 loops, 80.5 cycles, 2:3 spills:fills, scheduled with mode lifo, Promoted 1 constants
b.shader_test - FS SIMD16 shader: 7 inst, 0 loops, 1e3 cycles, 0:0 spills:fills
Thread 0 took 1.25 seconds and compiled 3 shaders\n`,
  `a.frag - Shader Stats: SGPRS: 16 VGPRS: 8 Code Size: 100 LDS: 0 Max Waves: 10 Spilled SGPRs: 0 (PS, W64)
a.frag - Shader Stats: SGPRS: 24 VGPRS: 12 Code Size: 340 LDS: 2 Max Waves: 8 Spilled SGPRs: 1 (PS, W64)
b.vert - Shader Stats: SGPRS: 32 VGPRS: 4 Code Size: 64 LDS: 0 Max Waves: 16 Spilled SGPRs: 0 (VS, W32)\n`,
];

export function loadFixtures(): Fixtures {
  const isSmall = ({ length }: string): boolean => length <= LONGEST_TEXT;
  const compiled = GLSL_FIXTURES.map((name) => compileFixture(name));
  // Only optimized code has phis.
  const spirv = [...compiled, ...compiled.map((bytes) => optimize(bytes, { to: 'spirv' }).output)];
  const wgsl = Object.values(VALID).filter(isSmall);
  const [vert, frag] = ['vert', 'frag'].map((stage) =>
    Object.keys(WEBGL).flatMap((name) => (name.endsWith(stage) ? WEBGL[name] : [])),
  );
  const printed = [...spirv, ...wgsl].map(
    (shader) =>
      optimize(shader, { file: typeof shader === 'string' ? 'a.wgsl' : 'a.spv', passes: '', to: 'ir' }).output,
  );
  const ir = [read('formats/text/version-1.bir'), ...printed.filter(isSmall)];
  const run = [read('fixtures/runs/version-1.txt'), ...DRIVERS_RUNS];
  for (const list of [spirv, wgsl, ir, run]) list.sort((a, b) => b.length - a.length);
  return { spirv, wgsl, vert, frag, ir, run };
}

function read(path: string): string {
  return readFileSync(`test/${path}`, 'utf8');
}
