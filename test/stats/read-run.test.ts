import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { report } from '../../src/index.ts';
import { fileAndStage } from '../../src/stats/keys.ts';
import { figuresByKey, readRun } from '../../src/stats/read-run.ts';
import { writeRun } from '../../src/stats/write-run.ts';

const FIXTURE = readFileSync(new URL('../fixtures/runs/version-1.txt', import.meta.url), 'utf8');

function shadersOf(text) {
  const run = readRun(text, { file: 'run.txt' });
  return [...figuresByKey(run)].map(([key, metrics]) => {
    const [file, stage] = fileAndStage(key);
    return { file, stage, estimatedFor: run.estimatedFor, metrics };
  });
}

test('version 1 is read and written', () => {
  const metrics = (instructions, threads, loops, spills, fills) => ({
    instructions,
    threads,
    loops,
    spills,
    fills,
    'Code Size': 4 * instructions,
  });
  const shaders = [
    { file: 'sky.frag.spv', stage: 'FS', estimatedFor: 'v3d', metrics: metrics(41, 4, 0, 0, 0) },
    { file: 'my game/a - b.comp.spv', stage: 'CS:blur', estimatedFor: 'v3d', metrics: metrics(900, 2, 3, 2, 5) },
  ];
  expect(shadersOf(FIXTURE)).toEqual(shaders);
  expect(writeRun(shaders)).toBe(FIXTURE);
});

test.each([
  ['CRLF', FIXTURE.replaceAll('\n', '\r\n')],
  ['CR', FIXTURE.replaceAll('\n', '\r')],
  ['colour', FIXTURE.replace(/.+/g, '\x1b[1;32m$&\x1b[0m')],
  ['no-break spaces', FIXTURE.replaceAll(' ', '\u00a0')],
  ['a BOM', `\ufeff${FIXTURE}`],
  ['CRLF in bytes', Buffer.from(FIXTURE.replaceAll('\n', '\r\n'))],
  ['colour in bytes', Buffer.from(FIXTURE.replace(/.+/g, '\x1b[1m$&'))],
  ['plain bytes', Buffer.from(FIXTURE)],
  ['a BOM in bytes', Buffer.from(`\ufeff${FIXTURE}`)],
  ['UTF-16', Buffer.from(`\ufeff${FIXTURE}`, 'utf16le')],
  ['blank lines and padding', FIXTURE.replaceAll('\n', ' \n\n\t')],
  [
    'chatter',
    FIXTURE.replaceAll(
      '\n',
      '\nMESA: warning: 3 - 2\nsky.frag.spv - FS shader: failed to compile\nin shader: 1 error\n',
    ),
  ],
])('%s changes nothing', (_, variant) => {
  expect(report(variant, FIXTURE)).toEqual(report(FIXTURE, FIXTURE));
});

test("reads other drivers' lines, whatever metrics each has", () => {
  const shaders = shadersOf(`
    a.shader_test - FS SIMD16 shader: 12 inst, 1:2 spills:fills, scheduled with mode top-down, Promoted 0 constants, 3 sends.
    b.shader_test - MESA_SHADER_FRAGMENT shader: 7 inst, 1.25 cycles, 4 inst-and-stalls
    c.shader_test - VS shader: 8 inst-and-stalls, 0.5 cycles
    d.shader_test - Shader Stats: SGPRS: 16 Code Size: 100 Max Waves: 10 PatchOutputs: 0 (PS, W64)
    d.shader_test - Shader Stats: SGPRS: 24 (PS, W32)`);
  expect(shaders.map(({ stage, metrics }) => [stage, metrics])).toEqual([
    ['FS SIMD16', { instructions: 12, spills: 1, fills: 2, sends: 3 }],
    ['MESA_SHADER_FRAGMENT', { instructions: 7, cycles: 1.25, 'inst-and-stalls': 4 }],
    ['VS', { 'inst-and-stalls': 8, cycles: 0.5 }],
    ['PS', { SGPRS: 16, 'Code Size': 100, 'Max Waves': 10, 'Patch Outputs': 0 }],
    ['PS #2', { SGPRS: 24 }],
  ]);
});

test('a line gives the same figures after one like it as alone', () => {
  const lines = [
    'a - FS shader: 1 inst, Promoted 2 constants, 3:4 spills:fills, 5 (x+y)',
    'b - FS shader: 10 inst, Promoted 200 constants, 30:4000 spills:fills, 50 (x+y)',
    'c - FS shader: 6 inst, Promoted 7 constants, 8:9 spills:fills, 1 (x+y), 2 more',
    'd - FS shader: 1.5 inst, 2 vec4s',
    'e - FS shader: 2.25 inst, 3 vec4s',
  ];
  expect(shadersOf(lines.join('\n'))).toEqual(lines.flatMap(shadersOf));
});

test('of two lines for one shader the later counts', () => {
  expect(shadersOf('a - FS shader: 1 inst, 2 nops\na - FS shader: 3 inst')[0].metrics).toEqual({ instructions: 3 });
});

test('no name forges a line or a figure', () => {
  const shader = { file: 'a - FS shader: 9 inst\nb', stage: 'CS:x - y', metrics: { instructions: 1 } };
  expect(shadersOf(writeRun([shader]))).toEqual([
    { ...shader, file: 'a - FS shader: 9 inst\\x0ab', stage: 'CS:x \\x2d y' },
  ]);
});

test.each([
  ['', 'run.txt: no statistics line'],
  ['# burnish-run 1\nSKIP: a.shader_test', 'run.txt: no statistics line'],
  [FIXTURE.replace('run 1', 'run 2'), 'run.txt:1:15: this Burnish reads run files of version 1, not 2'],
  ['a - FS shader: 1e999 inst', 'run.txt:1:16: expected a figure and its name'],
  ['a - FS shader: 1 inst\nb - FS shader: 41', 'run.txt:2:16: expected a figure and its name'],
  ['a - FS shader: 1 inst\nb - FS shader: 1,200 inst', 'run.txt:2:16: expected a figure and its name'],
  ['a - FS shader: 1 inst\nb - FS shader: 1:2 inst', 'run.txt:2:16: expected a figure and its name'],
])('refuses %j', (text, message) => {
  expect(() => readRun(text, { file: 'run.txt' })).toThrow(message);
});

test('any line reads the same from its bytes, after others, as alone', () => {
  const name = fc.constantFrom(
    'a',
    ' b',
    'x - y',
    '- z',
    'é\u0085',
    '雲',
    'a\tb',
    'c shader: 1',
    'a - FS shader: 2 inst',
    '',
  );
  const number = fc.constantFrom('0', '007', '1.25', '0.1', '1e3', '12345678901234567890');
  const field = fc.oneof(
    fc.tuple(number, fc.constantFrom('inst', 'vec4s', 'é')).map((parts) => parts.join(' ')),
    number.map((first) => `${first}:3 spills:fills`),
    number.map((inner) => `mode ${inner}`),
  );
  const line = fc
    .tuple(name, fc.array(field, { minLength: 1, maxLength: 2 }))
    .map(([file, fields]) => `${file}_ - FS shader: ${fields.join(', ')}\nlast - VS shader: 1 inst`);
  const property = fc.property(fc.array(line, { minLength: 8, maxLength: 30 }), (lines) => {
    const alone = lines.flatMap((text) => [...figuresByKey(readRun(text))]);
    expect(figuresByKey(readRun(lines.join('\n')))).toEqual(new Map(alone));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('pairs thousands of shaders in any order, and pads names by their characters', () => {
  const lines = (change) => Array.from({ length: 3000 }, (_, n) => `雲${n} - FS shader: ${n + 1 + change} inst`);
  const { output, shared } = report(lines(0).join('\n'), Buffer.from(lines(1).reverse().join('\n')));
  expect(shared).toBe(3000);
  expect(output).toContain(`\ninstructions HURT:   ${'雲999 FS:'.padEnd(50)}1000 -> 1001 (0.10%)\n`);
  expect(output).toContain('HURT stats (abs)   min: 1 max: 1 ');
});
