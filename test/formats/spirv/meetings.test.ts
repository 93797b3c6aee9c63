import { expect, test } from 'vitest';
import { readSpirv, writeSpirv } from '../../../src/formats/spirv/index.ts';
import { OPTIMIZE } from '../../../src/pipelines/portable.ts';
import { dispatch } from '../../support/dispatch.ts';
import { disassemble, expectValidSpirv } from '../../support/khronos.ts';
import { kernel } from '../../support/spirv.ts';
import { RandomGraph } from './random-graph.ts';
import { rewritten } from './support.ts';

const resultOf = (bytes: Uint8Array, x: number) =>
  dispatch(readSpirv(bytes), [{ set: 0, binding: 0, words: [x, 0, 0] }])[0][2];

test.each([...Array(16).keys()])('random graph %i keeps its meaning', (seed) => {
  const graph = new RandomGraph(seed);
  const bytes = kernel(graph.assembly);
  expectValidSpirv(bytes);
  const inputs = [0, 5, 77, 1234, 99991, 0xfedcba98];
  for (const version of [rewritten(bytes), rewritten(bytes, OPTIMIZE)])
    expect(inputs.map((x) => resultOf(version, x))).toEqual(inputs.map((x) => graph.resultFor(x)));
});

test('arms that only meet early leave no test behind', () => {
  const bytes = kernel({
    body: `%less = OpULessThan %bool %x %c2
      OpSelectionMerge %end None OpBranchConditional %less %left %right
      %left = OpLabel %old = OpAtomicIAdd %u32 %py %c1 %c0 %c3 OpBranch %join
      %right = OpLabel OpBranch %join
      %join = OpLabel %r = OpPhi %u32 %old %left %c7 %right OpStore %out %r OpBranch %end
      %end = OpLabel OpReturn`,
  });
  const optimized = rewritten(bytes, OPTIMIZE);
  expect([resultOf(optimized, 1), resultOf(optimized, 2)]).toEqual([0, 7]);
  expect(disassemble(optimized).match(/OpBranchConditional|OpPhi/g)).toEqual(['OpBranchConditional', 'OpPhi']);
});

test('a long ladder is read with each block once', () => {
  const count = 1500;
  const label = (index: number) => (index < count ? `%b${index}` : '%end');
  const rung = (_, i: number) => `${label(i)} = OpLabel %v${i} = OpAtomicIAdd %u32 %out %c1 %c0 %c1
    OpBranchConditional %less ${label(i + 1)} ${label(i + 2)}`;
  const bytes = kernel({
    body: `%less = OpULessThan %bool %x %c2 OpSelectionMerge %end None OpBranchConditional %less %b0 %b1
      ${Array.from({ length: count }, rung).join('\n')} %end = OpLabel OpReturn`,
  });
  expect([resultOf(bytes, 0), resultOf(bytes, 2)]).toEqual([count, count / 2]);
  expect(disassemble(writeSpirv(readSpirv(bytes))).match(/OpAtomicIAdd/g)).toHaveLength(count);
});

test('a value and a pointer from one meeting are used in a later one, under a 64-bit switch', () => {
  const bytes = kernel({
    preamble: 'OpCapability Int64',
    declarations: '%u64 = OpTypeInt 64 0',
    body: `%wide = OpUConvert %u64 %x
      OpSelectionMerge %done None OpSwitch %wide %done 0 %head 1 %head 2 %head 3 %head
      %head = OpLabel %less = OpULessThan %bool %x %c2 %zero = OpIEqual %bool %x %c0 %three = OpIEqual %bool %x %c3
      OpSelectionMerge %end None OpBranchConditional %less %left %first
      %left = OpLabel OpBranchConditional %zero %end %first
      %first = OpLabel %sum = OpIAdd %u32 %x %c7 %cell = OpAccessChain %CellPointer %data %c0 %c2
      OpSelectionMerge %inner None OpBranchConditional %three %a %second
      %a = OpLabel OpBranch %second
      %second = OpLabel %twice = OpIAdd %u32 %sum %sum OpBranch %inner
      %inner = OpLabel OpStore %cell %twice OpBranch %end
      %end = OpLabel OpBranch %done
      %done = OpLabel OpReturn`,
  });
  expectValidSpirv(bytes);
  expect([0, 1, 3, 4].map((x) => resultOf(rewritten(bytes), x))).toEqual([0, 16, 20, 0]);
});

test('arms of two selections may not meet', () => {
  const body = `%less = OpULessThan %bool %x %y
    OpSelectionMerge %end None OpBranchConditional %less %left %join
    %left = OpLabel OpSelectionMerge %inner None OpBranchConditional %less %inner %join
    %inner = OpLabel OpBranch %end
    %join = OpLabel OpBranch %end
    %end = OpLabel OpReturn`;
  expect(() => readSpirv(kernel({ body }))).toThrow('is no legal way out of its construct');
});
