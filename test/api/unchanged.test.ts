import { describe, expect, test } from 'vitest';
import { link, optimize, verify } from '../../src/index.ts';
import { expectValidSpirv } from '../support/khronos.ts';
import { kernel, withFutureCapability } from '../support/spirv.ts';

const plain = (parts = {}) => kernel({ body: 'OpStore %out %x OpReturn', ...parts });
const FUTURE = withFutureCapability(plain());

/** With the first word that equals `old`, or the one `after` words past it, replaced. */
function patched(bytes: Uint8Array, old: number, word: number, after = 0): Uint8Array {
  const words = new Uint32Array(bytes.slice().buffer);
  words[words.indexOf(old) + after] = word;
  return new Uint8Array(words.buffer);
}

const extended = (set: string) =>
  patched(
    plain({
      preamble: `%set = OpExtInstImport "${set}"`,
      body: `%r = OpExtInst %u32 %set ${set === 'OpenCL.std' ? 'clz' : 'SAbs'} %x OpReturn`,
    }),
    0x6000c,
    999,
    4,
  );

test.each<[string, () => Uint8Array]>([
  ['unknown Capability 60000', () => FUTURE],
  ['SPIR-V 1.7 is not supported, only 1.0 to 1.6', () => patched(plain(), 0x10300, 0x10700)],
  ['unknown opcode 60000', () => patched(plain(), 0x3003e, 0x30000 + 60000)],
  ['unknown opcode 60001', () => patched(plain(), 0x100fd, 0x10000 + 60001)],
  ['unknown ExecutionModel 60000', () => patched(plain(), 0x5000f, 60000, 1)],
  ['unknown Decoration 60000', () => patched(plain(), 0x30047, 60000, 2)],
  ['OpDecorate has unknown operands', () => patched(plain(), 0x40047, 0, 2)],
  [
    'unknown MemoryAccess bit 0x40000000',
    () => patched(plain({ body: 'OpStore %out %x Volatile OpReturn' }), 0x4003e, 1 << 30, 3),
  ],
  ['data graphs (GraphARM) are not supported', () => plain({ preamble: 'OpCapability GraphARM' })],
  [
    'ArbitraryPrecisionIntegersALTERA is supported only in part: OpTypeInt: there is no 19-bit type',
    () => plain({ preamble: 'OpCapability ArbitraryPrecisionIntegersINTEL', declarations: '%odd = OpTypeInt 19 0' }),
  ],
  [
    'OpAliasDomainDeclINTEL is not supported outside a function',
    () => plain({ declarations: '%d = OpAliasDomainDeclINTEL' }),
  ],
  [
    'OpTypeArray: the length does not fit 32 bits',
    () => plain({ declarations: '%u64 = OpTypeInt 64 0 %n = OpConstant %u64 4294967296 %huge = OpTypeArray %u32 %n' }),
  ],
  [
    'a function is recursive, though no entry point calls it',
    () =>
      plain({
        body: 'OpReturn OpFunctionEnd %f = OpFunction %void None %signature %l = OpLabel %r = OpFunctionCall %void %f OpReturn',
      }),
  ],
  ['unknown GLSL.std.450 instruction 999', () => extended('GLSL.std.450')],
  ['unknown instruction set "OpenCL.std"', () => extended('OpenCL.std')],
  [
    'two symbols are called "data"',
    () =>
      plain({
        preamble: 'OpCapability Linkage',
        annotations:
          'OpDecorate %data LinkageAttributes "data" Export OpDecorate %twin LinkageAttributes "data" Import',
        declarations: '%twin = OpVariable %DataPointer StorageBuffer',
      }),
  ],
])('writes a module unchanged, and warns: %s', (cause, make) => {
  const input = make();
  const { output, warnings } = optimize(input);
  expect(output).toEqual(input);
  expect(output).not.toBe(input);
  expect(warnings).toEqual([`written unchanged: ${cause}`]);
});

describe('a module that cannot be modelled', () => {
  test.each([
    { passes: '-Os' },
    { passes: '-O, -Os' },
    { passes: '' },
    { to: 'spirv', floatMode: 'exact', preserveBindings: true, targetEnv: 'vulkan1.1', specDefaults: {} },
  ] as const)('goes through with %o', (options) => {
    expect(optimize(FUTURE, options).output).toEqual(FUTURE);
  });

  test.each([
    [{ stripNonSemantic: true }, 'strip non-semantic information'],
    [{ to: 'wgsl' }, 'write WGSL'],
    [{ to: 'ir' }, 'write IR text'],
    [{ target: 'llvmpipe' }, 'lower for llvmpipe'],
    [{ specDefaults: { 0: 1 } }, 'set specialization constants'],
    [{ freezeSpecConstants: true }, 'freeze specialization constants'],
    [{ passes: '-O,inline' }, 'run the listed passes'],
  ] as const)('is an error with %o', (options, demand) => {
    expect(() => optimize(FUTURE, { ...options, file: 'a.spv' })).toThrow(
      `a.spv: word 5: cannot ${demand}: unknown Capability 60000`,
    );
  });

  test('is still held to the target environment', () => {
    expect(() => optimize(FUTURE, { targetEnv: 'vulkan1.0' })).toThrow(
      'is SPIR-V 1.3, and vulkan1.0 takes at most 1.0',
    );
  });

  test('cannot be linked', () => {
    expect(() => link([{ input: FUTURE }, { input: FUTURE }])).toThrow('unknown Capability 60000');
  });

  test('is not called verified', () => {
    const verdict = { kind: 'inconclusive', reason: 'unknown Capability 60000' };
    expect(optimize(FUTURE, { verify: true })).toMatchObject({ output: FUTURE, verdict });
    expect(verify(plain(), FUTURE)).toEqual(verdict);
  });

  test('is an error if it is cut at any byte', () => {
    for (let length = 0; length < FUTURE.length; length++)
      expect(() => optimize(FUTURE.subarray(0, length))).toThrow(/empty|magic|truncated/);
  });
});

test('a damaged module is still an error', () => {
  expectValidSpirv(plain());
  expect(() => optimize(plain({ declarations: '%odd = OpTypeInt 19 0' }))).toThrow('there is no 19-bit type');
  expect(() => optimize(plain({ declarations: 'OpReturn' }))).toThrow('OpReturn is not allowed outside a function');
  expect(() => optimize(patched(plain(), 0x10300, 0x10301))).toThrow('0x10301 is no version of SPIR-V');
  expect(() => optimize(patched(plain(), 0x100fd, 0x10000))).toThrow('has no terminator: it ends in OpNop');
});
