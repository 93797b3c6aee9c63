import { describe, expect, test } from 'vitest';
import { optimize } from '../../src/index.ts';
import { LONG } from '../support/long.ts';
import { exampleCalled, withMockDriver } from './mock-driver.ts';
import { EXAMPLE, sandbox } from './sandbox.ts';

describe.runIf(process.platform === 'linux')('with a mock driver', () => {
  test('prints its choice, which --tweaks repeats with no driver', () => {
    const { run, read, compilations } = withMockDriver({ 'a.spv': EXAMPLE });
    // This driver likes the longest shader best, which is the input.
    const { status, stderr } = run('opt --tune mock.json --verify a.spv -o tuned.spv', 'MOCK_CONTRARY=1');
    expect(status).toBe(0);
    expect(stderr).toMatch(/^a\.spv: --tweaks as-is; mock \d+ -> \d+ instruction-count\n/);
    expect(run('opt --tweaks as-is a.spv -o again.spv').status).toBe(0);
    expect([read('tuned.spv'), read('again.spv')]).toEqual([EXAMPLE, EXAMPLE]);
    // Most tweaks change nothing in so small a shader.
    expect(compilations().length).toBeLessThan(10);
  });

  test('a shader that the driver crashes on is optimized as usual, and a bad one is reported once', LONG, () => {
    const boom = exampleCalled('boom');
    const { run, read, list } = withMockDriver({
      'in/a.spv': boom,
      'in/b.spv': EXAMPLE,
      'in/bad.spv': 'no',
      'in/c.wgsl': '@compute @workgroup_size(1) fn main() {}',
    });
    const { status, stderr } = run('opt --tune mock.json in -o out');
    expect(status).toBe(1);
    expect(stderr).toContain('in/a.spv: warning: not tuned: driver mock: crashed (SIGABRT)');
    expect(stderr).toContain('in/c.wgsl: warning: not tuned: the output is not SPIR-V');
    expect(stderr.match(/bad\.spv: /g)).toHaveLength(1);
    expect(list('out')).toEqual(['a.spv', 'b.spv', 'c.wgsl']);
    expect(new Uint8Array(read('out/a.spv'))).toEqual(optimize(boom).output);
    expect(read('out/b.spv').length).toBeLessThanOrEqual(optimize(EXAMPLE).output.length);
  });
});

test.each([
  ['--tune radeon --to wgsl', 'needs SPIR-V output'],
  ['--tune radeon --passes dce', 'are for -O and -Os'],
  ['--tune radeon --tweaks gentle', 'cannot be used with'],
])('opt %s is bad usage', (flags, message) => {
  const { burnish } = sandbox({ 'a.spv': EXAMPLE });
  expect(burnish(`opt a.spv -o - ${flags}`)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
