import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { optimize } from '../../src/index.ts';
import { compileGlsl } from '../support/khronos.ts';
import { LONG } from '../support/long.ts';
import { exampleCalled, withMockDriver } from './mock-driver.ts';
import { CLI, EXAMPLE, sandbox } from './sandbox.ts';

const VERTEX = compileGlsl(
  `#version 450
  layout(location = 0) in vec4 corner;
  layout(location = 0) out vec3 normal;
  layout(location = 1) out vec2 uv;
  void main() { gl_Position = corner; normal = corner.xyz; uv = corner.zw; }`,
  'vert',
);
const LINE = `FS shader: ${EXAMPLE.length} instruction-count, 0 next-stage-size\n`;
const HEADER = '# burnish-run 1\n# figures from the driver mock: Mock GPU, driver 1\n';

describe.runIf(process.platform === 'linux')('with a mock driver', () => {
  test("writes the driver's figures of the shader as it is, in a run that report can gate on", () => {
    const { run, read } = withMockDriver({ 'a.spv': EXAMPLE });
    expect(run('stats --driver mock.json a.spv -o before.txt')).toMatchObject({ status: 0, stderr: '' });
    expect(read('before.txt').toString()).toBe(`${HEADER}a.spv - ${LINE}`);
    expect(run('stats --driver mock.json -O a.spv | tee after.txt').stdout).toContain(
      `: ${optimize(EXAMPLE).output.length} instruction-count`,
    );
    expect(run('report after.txt before.txt --fail-on-hurt instruction-count')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('These figures are from the driver mock: Mock GPU, driver 1.'),
    });
  });

  test('a driver that crashes or refuses costs that shader alone', () => {
    const { run } = withMockDriver({
      'in/a.spv': exampleCalled('boom'),
      'in/b.spv': exampleCalled('nope'),
      'in/c.spv': EXAMPLE,
    });
    const { status, stdout, stderr } = run('stats --driver mock.json -j 1 in');
    expect({ status, stdout }).toEqual({ status: 1, stdout: `${HEADER}c.spv - ${LINE}` });
    expect(stderr).toContain('in/a.spv: driver mock: crashed (SIGABRT)\n  last words\n');
    expect(stderr).toContain('in/b.spv: driver mock: vkCreateGraphicsPipelines failed: unknown error\n');
    expect(stderr).toContain('2 not done');
  });

  test.for([
    ['spin', '--driver-seconds 1', /stopped after 1 s of CPU time/],
    ['doze', '--driver-seconds 1', /stopped after 5 s of doing nothing/],
    ['grow', '--driver-megabytes 200', /stopped at over 200 MB of memory/],
  ] as const)('a driver that is made to %s is stopped', LONG, ([name, limit, message]) => {
    const { run } = withMockDriver({ 'in/a.spv': exampleCalled(name), 'in/b.spv': EXAMPLE });
    expect(run(`stats --driver mock.json -j 1 ${limit} in`)).toMatchObject({
      status: 1,
      stdout: `${HEADER}b.spv - ${LINE}`,
      stderr: expect.stringMatching(message),
    });
  });

  test('a driver that hangs does not outlive Burnish', async () => {
    const { path, compilations } = withMockDriver({ 'a.spv': exampleCalled('doze') });
    const env = { ...process.env, MOCK_LOG: path('log'), XDG_CACHE_HOME: path('cache') };
    const burnish = spawn(process.execPath, [CLI, 'stats', '--driver', path('mock.json'), path('a.spv')], { env });
    await vi.waitFor(() => expect(compilations()[0]).toMatch(/\d/), 100_000);
    burnish.kill('SIGKILL');
    await once(burnish, 'close');
    // Gone, or waiting for an init that does not reap.
    const isRunning = () => {
      try {
        return !/\) Z /.test(readFileSync(`/proc/${compilations()[0]}/stat`, 'utf8'));
      } catch {
        return false;
      }
    };
    await vi.waitFor(() => expect(isRunning()).toBe(false), 100_000);
  });

  test('asks once for the same shader, and again of another version or for a damaged answer', LONG, () => {
    const { run, compilations, list, path } = withMockDriver({ 'in/a.spv': EXAMPLE, 'in/b.spv': EXAMPLE });
    const asked = (flags = '', variables = '') => {
      const before = compilations().length;
      expect(run(`stats --driver mock.json in ${flags}`, variables).stdout).toContain(`b.spv - ${LINE}`);
      return compilations().length - before;
    };
    expect([asked(), asked(), asked('--no-driver-cache'), asked('', 'MOCK_VERSION=2')]).toEqual([1, 0, 1, 1]);
    expect([asked('', 'RADV_DEBUG=llvm'), asked('', 'radv_invariant_geom=true')]).toEqual([1, 1]);
    for (const name of list('cache')) writeFileSync(path(`cache/${name}`), 'burnish-cache 1 ');
    expect([asked(), asked()]).toEqual([1, 0]);
  });

  test('--together compiles namesakes as one pipeline, and --asm prints the listings', () => {
    const { run, compilations } = withMockDriver({ 'in/x.vert.spv': VERTEX, 'in/x.frag.spv': EXAMPLE });
    const { stdout } = run('stats --driver mock.json --together --asm in');
    expect(stdout).toContain(
      `x.vert.spv - VS shader: ${VERTEX.length} instruction-count, ${EXAMPLE.length} next-stage`,
    );
    expect(stdout).toContain('==== x.frag.spv - FS on mock: program: Assembly\nnop\nend\n');
    expect(compilations()).toHaveLength(1);
  });

  test.each([
    ['radeon', '', "driver radeon is not installed: run 'burnish drivers install'"],
    ['absent.json', '', 'absent.json: cannot read'],
    ['empty.json', '', 'empty.json: not an ICD file'],
    ['lost.json', '', 'driver lost: cannot load the driver'],
    ['mock.json', 'MOCK_BROKEN=1', 'driver mock: crashed (SIGABRT)'],
  ])('with the driver %s missing or broken, nothing is written', (driver, variables, message) => {
    const { run, list } = withMockDriver({
      'a.spv': EXAMPLE,
      'empty.json': '{}',
      'lost.json': '{"ICD":{"library_path":"./no.so"}}',
    });
    const result = run(`stats --driver ${driver} a.spv -o run.txt`, variables);
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
    expect(list()).not.toContain('run.txt');
  });
});

test.each([
  ['stats a.spv --driver radon', 'did you mean radeon'],
  ['stats a.spv --driver apple:m4', 'only one chip'],
  ['stats a.spv --driver radeon --target v3d', 'cannot be used with'],
  ['stats a.spv --driver radeon,adreno', 'several drivers need -o with a folder'],
  ['stats a.spv --asm', '--asm needs --driver'],
  ['drivers install radon', 'did you mean radeon'],
])('%s is bad usage', (args, message) => {
  const { burnish } = sandbox({ 'a.spv': EXAMPLE });
  expect(burnish(args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});
