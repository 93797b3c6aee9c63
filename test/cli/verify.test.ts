import { expect, test } from 'vitest';
import { compileGlsl, expectValidSpirv } from '../support/khronos.ts';
import { EXAMPLE, sandbox } from './sandbox.ts';

const shader = (body) =>
  compileGlsl(`#version 450\nlayout(binding = 0) buffer Data { uint x; } data;\nvoid main() { ${body} }`, 'comp');
const DOUBLE = shader('data.x *= 2u;');
const SHIFT = shader('data.x <<= 1;');
const TRIPLE = shader('data.x *= 3u;');
const ENDLESS = shader('while (true) {}');

test.each([
  ['same', DOUBLE, SHIFT, 0, /^a\.spv: same on \d+ inputs, which reached 1 of 1 regions \(100%\)\n$/],
  [
    'differs',
    DOUBLE,
    TRIPLE,
    1,
    /^a\.spv: differs in .*byte 0\n {2}before: \w+\n {2}after: {2}\w+\n {2}on the input:\n {4}set 0 binding 0 byte 0 = \w+\n$/,
  ],
  ['inconclusive', ENDLESS, ENDLESS, 3, /^a\.spv: inconclusive: on every input, /],
])('verify says %s', (_, before, after, status, pattern) => {
  const { burnish } = sandbox({ 'a.spv': before, 'b.spv': after });
  expect(burnish('verify a.spv b.spv --seed 7')).toMatchObject({
    status,
    stdout: expect.stringMatching(pattern),
    stderr: '',
  });
});

test('verify lists what is wrong in a folder, and ends with totals', () => {
  const { burnish } = sandbox({
    'a/1.spv': DOUBLE,
    'b/1.spv': SHIFT,
    'a/x/2.spv': DOUBLE,
    'b/x/2.spv': TRIPLE,
    'a/3.spv': DOUBLE,
  });
  const { status, stdout, stderr } = burnish('verify a b');
  expect({ status, stderr }).toEqual({ status: 1, stderr: 'b/3.spv: cannot read: no such file or directory\n' });
  expect(stdout).toMatch(/^a\/x\/2\.spv: differs /);
  expect(stdout).toMatch(
    /\ncompared 2 pairs: 1 same in 1 of 1 regions \(100%\), 1 differs, 0 inconclusive; 1 not done:\n {2}\S+\n$/,
  );
  expect(burnish('verify a b/1.spv').status).toBe(2);
});

test('opt --verify writes what is the same, and warns of what it cannot tell', () => {
  const { burnish, list, read } = sandbox({ 'in/a.spv': EXAMPLE, 'in/b.spv': ENDLESS });
  const { status, stderr } = burnish('opt --verify in -o out');
  expect(status).toBe(0);
  expect(stderr).toMatch(
    /^in\/b\.spv: warning: not verified: .*\noptimized 2 files .*; 1 same in .*, 1 inconclusive\n$/,
  );
  expect(list('out')).toEqual(['a.spv', 'b.spv']);
  expectValidSpirv(read('out/a.spv'));
});

test('--min-coverage moves the bar of verify and of opt --verify', () => {
  // No square ends in the bits 10, so one region of three is never compared.
  const { burnish } = sandbox({ 'a.spv': shader('uint y = data.x & 7u; if ((y * y & 3u) == 2u) data.x = 1u;') });
  expect(burnish('verify a.spv a.spv')).toMatchObject({ status: 3, stdout: expect.stringContaining('takes 90%') });
  expect(burnish('verify a.spv a.spv --min-coverage 67').status).toBe(3);
  expect(burnish('verify a.spv a.spv --min-coverage 66')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('2 of 3 regions'),
  });
  expect(burnish('opt --verify a.spv -o b.spv').stderr).toContain('not verified');
  expect(burnish('opt --verify --min-coverage 66 a.spv -o b.spv').stderr).not.toContain('not verified');
  expect(burnish('verify a.spv a.spv --min-coverage 101')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('101'),
  });
});
