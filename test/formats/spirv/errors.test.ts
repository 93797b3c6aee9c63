import { expect, test } from 'vitest';
import { readSpirv } from '../../../src/formats/spirv/index.ts';
import { BurnishError } from '../../../src/ir/error.ts';
import { assemble } from '../../support/khronos.ts';
import { compileFixture, kernel } from '../../support/spirv.ts';

function withWord(index: number, word: number): Uint8Array {
  const bytes = kernel({ body: 'OpReturn' });
  new DataView(bytes.buffer).setUint32(4 * index, word, true);
  return bytes;
}

const nested = (depth: number) =>
  kernel({
    body: [
      '%less = OpULessThan %bool %x %y',
      ...Array.from(
        { length: depth },
        (_, i) => `OpSelectionMerge %e${i} None OpBranchConditional %less %t${i} %e${i} %t${i} = OpLabel`,
      ),
      ...Array.from({ length: depth }, (_, i) => `OpBranch %e${depth - 1 - i} %e${depth - 1 - i} = OpLabel`),
      'OpReturn',
    ].join('\n'),
  });

test.each<[string, () => Uint8Array, RegExp]>([
  ['an empty file', () => new Uint8Array(), /^word 0: the file is empty$/],
  ['text', () => Buffer.from('#version 460\nvoid main() {}\n'), /^word 0: not SPIR-V/],
  ['a future version', () => withWord(1, 0x10700), /^word 1: SPIR-V 1.7 is not supported/],
  ['a huge id bound', () => withWord(3, 2 ** 31), /^word 3: the id bound 2147483648 is past the limit of 4194303$/],
  ['too small an id bound', () => withWord(3, 4), /^word \d+: id \d+ is outside the bound of 4$/],
  ['an unknown opcode', () => withWord(5, 0x2fff0), /^word 5: unknown opcode 65520$/],
  ['an empty instruction', () => withWord(5, 17), /^word 5: an instruction has a word count of 0$/],
  [
    'an OpenCL kernel',
    () => assemble('OpCapability Kernel OpCapability Linkage OpMemoryModel Physical64 OpenCL'),
    /^word 5: this is an OpenCL kernel/,
  ],
  ['an undefined id', () => kernel({ body: 'OpStore %out %missing OpReturn' }), /OpStore: id \d+ is not defined/],
  [
    'a wrong type',
    () => kernel({ body: '%r = OpFAdd %f32 %x %y OpReturn' }),
    /OpFAdd: the operands or the result type are wrong/,
  ],
  ['a block with no end', () => kernel({ body: '' }), /block \d+ has no terminator/],
  [
    'a phi of pointers',
    () =>
      kernel({
        body: `%c = OpIEqual %bool %x %y OpSelectionMerge %end None OpBranchConditional %c %arm %end
          %arm = OpLabel OpBranch %end
          %end = OpLabel %p = OpPhi %CellPointer %px %entry %py %arm OpReturn`,
      }),
    /needs the capability VariablePointers/,
  ],
  ['recursion', () => kernel({ body: '%r = OpFunctionCall %void %main OpReturn' }), /is recursive/],
  [
    'a cycle that is no loop',
    () => kernel({ body: 'OpBranch %a %a = OpLabel OpBranch %a' }),
    /unstructured control flow/,
  ],
  [
    'a use that its definition does not dominate',
    () =>
      kernel({
        body: `%less = OpULessThan %bool %x %y
          OpSelectionMerge %end None OpBranchConditional %less %then %end
          %then = OpLabel %sum = OpIAdd %u32 %x %y OpBranch %end
          %end = OpLabel OpStore %out %sum OpReturn`,
      }),
    /OpStore uses a value whose definition does not dominate it/,
  ],
  ['nesting past the limit', () => nested(1024), /nests deeper than the limit of 1023/],
])('refuses %s', (_, bytes, message) => {
  expect(() => readSpirv(bytes())).toThrow(message);
});

test('takes nesting up to the limit', () => {
  expect(readSpirv(nested(1023)).functions).toHaveLength(1);
});

test('refuses a file cut at any byte', () => {
  const bytes = compileFixture('invariant.vert');
  for (let length = 0; length < bytes.length; length++) {
    expect(() => readSpirv(bytes.subarray(0, length))).toThrow(BurnishError);
  }
});
