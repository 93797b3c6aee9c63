import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { translateSpirvOptFlags } from '../../src/cli/spirv-opt-flags.ts';
import { optimize } from '../../src/index.ts';
import { compileGlsl, disassemble, expectValidSpirv } from '../support/khronos.ts';
import { LONG } from '../support/long.ts';
import { compileFixture } from '../support/spirv.ts';
import { CLI, EXAMPLE, sandbox } from './sandbox.ts';

const HELP = execFileSync('spirv-opt', ['--help'], { encoding: 'utf8' });

const VALUES = {
  '--set-spec-const-default-value': '1:3',
  '--target-env': 'vulkan1.2',
  '--max-id-bound': '4194303',
  '-Oconfig': 'passes.txt',
};

/** Each flag that the help lists, and each pass of its recipes. */
const LISTED = [...HELP.matchAll(/^ {2}(?:-h, )?(-[\w-]+)/gm)].map(([, flag]) => flag);
const IN_RECIPES = [...new Set([...HELP.matchAll(/^\s*\t([a-z][a-z-]+(?:=\d+)?)$/gm)].map(([, name]) => `--${name}`))];
const spelled = (flag: string) => (flag in VALUES ? `${flag}=${VALUES[flag]}` : flag);

function refusalOf(flag: string): string | undefined {
  try {
    if (flag !== '-Oconfig') translateSpirvOptFlags([spelled(flag)]);
    return undefined;
  } catch (error) {
    return error.message;
  }
}

describe("spirv-opt's flags", () => {
  const refused = LISTED.filter(refusalOf);
  const taken = [...new Set([...LISTED, ...IN_RECIPES])].filter(
    (flag) => !refusalOf(flag) && !/help|version$/.test(flag),
  );
  const input = () => compileFixture('control-flow.comp');

  function expectToWork(flags: string[]) {
    const { burnish } = sandbox({ 'passes.txt': '--ccp' });
    const { status, stderr, bytes } = burnish(['opt', '-', '--verify', ...flags.map(spelled)], input());
    expect(status, stderr).toBe(0);
    expectValidSpirv(bytes);
  }

  test('are found in its help', () => {
    expect(LISTED.length).toBeGreaterThan(80);
    expect(IN_RECIPES).toEqual(expect.arrayContaining(['--scalar-replacement=0', '--eliminate-dead-members']));
  });

  test('all work together, but for those that are refused', () => expectToWork(taken));

  test.each(taken)('%s works alone', LONG, (flag) => expectToWork([flag]));

  test('are refused with one line that says what to do, and never if a recipe has them', () => {
    for (const flag of refused)
      expect(refusalOf(flag)).toMatch(RegExp(`^${flag} is not supported: (run|use|leave) .*$`));
    expect(IN_RECIPES.filter(refusalOf)).toEqual([]);
    expect(sandbox().burnish('opt --loop-fusion 8 a.spv -o b.spv')).toMatchObject({
      status: 2,
      stderr: `burnish: ${refusalOf('--loop-fusion')}\n`,
    });
  });

  const textAfter = (flags: string[], shader = input()) => {
    const passes = translateSpirvOptFlags(flags).map((flag) => flag.replace('--passes=', ''));
    return disassemble(optimize(shader, { to: 'spirv', passes: passes.join() }).output);
  };

  test.each([
    ['--inline-entry-points-exhaustive', /OpFunctionCall/g],
    ['--ssa-rewrite', /OpVariable/g],
    ['--merge-return', /OpReturn/g],
  ])('%s leaves fewer of %s', (flag, pattern) => {
    expect(textAfter([flag]).match(pattern)?.length ?? 0).toBeLessThan(textAfter([]).match(pattern)?.length ?? 0);
  });

  test.each([
    ['--remove-unused-interface-variables', 'idleInput', 'idleTexture'],
    ['--eliminate-dead-variables', 'idleTexture', 'idleInput'],
  ])('%s drops %s and keeps %s', (flag, dropped, kept) => {
    const source = `#version 450
      layout(binding = 0) uniform sampler2D idleTexture; layout(location = 0) in vec4 idleInput; void main() {}`;
    const text = textAfter([flag], compileGlsl(source, 'frag', ['--target-env', 'vulkan1.0']));
    expect(text).not.toContain(dropped);
    expect(text).toContain(kept);
  });

  test('the last of --canonicalize-ids and --compact-ids decides', () => {
    expect(translateSpirvOptFlags(['--canonicalize-ids', '--compact-ids'])).toEqual([]);
    expect(translateSpirvOptFlags(['--compact-ids', '--canonicalize-ids'])).toEqual(['--canonicalize-ids']);
  });

  test.each([
    ['--ccp=1', '--ccp takes no value'],
    ['--scalar-replacement=all', "--scalar-replacement takes a number, not 'all'"],
    ['--target-env=opencl2.0', "run Khronos's spirv-opt on OpenCL kernels"],
    ['-Oconfig', 'name the file of flags'],
  ])('%s is bad usage', (flag, message) => expect(() => translateSpirvOptFlags([flag])).toThrow(message));
});

test('-Oconfig puts the flags of a file in its place', () => {
  const text = '\ufeff# release\r\n\r\n--ssa-rewrite\t-Os # small\r\n--strip-debug --specialize "1:2 3:4"';
  const { path } = sandbox({ 'a.cfg': text, 'b.cfg': Buffer.from(text, 'utf16le'), 'c.cfg': '-Oconfig=a.cfg' });
  const translated = (file) => translateSpirvOptFlags(['--ccp', `-Oconfig=${path(file)}`, 'x.spv']);
  const flags = ['--ssa-rewrite', '-Os', '--strip-debug', '--specialize', '1:2 3:4'];
  const expected = translateSpirvOptFlags(['--ccp', ...flags, 'x.spv']);
  expect([translated('a.cfg'), translated('b.cfg')]).toEqual([expected, expected]);
  expect(() => translated('c.cfg')).toThrow('c.cfg: -Oconfig cannot stand in a file of flags');
  expect(() => translated('d.cfg')).toThrow('d.cfg: cannot read');
});

test('under the name spirv-opt, it is opt with no passes of its own', () => {
  const { path, read, shell } = sandbox({ 'a.spv': EXAMPLE, 'in-place.frag': EXAMPLE });
  symlinkSync(CLI, path('spirv-opt'));
  const { status, stdout, stderr } = shell(`set -e
    "$0" spirv-opt --version
    "$0" spirv-opt a.spv -o plain.spv
    "$0" spirv-opt -O --compact-ids -o - < a.spv > piped.spv
    "$0" spirv-opt --strip-debug in-place.frag -o in-place.frag`);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(stdout).toMatch(/^Burnish [\d.]+, as spirv-opt 2026\.4\n$/);
  const expected = (options) => Buffer.from(optimize(EXAMPLE, options).output);
  expect(read('plain.spv')).toEqual(expected({ passes: '' }));
  expect(read('piped.spv')).toEqual(expected({}));
  expect(read('in-place.frag')).toEqual(expected({ passes: '', stripDebug: true }));
});
