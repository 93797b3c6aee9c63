import { expect, test } from 'vitest';
import { gatherInfo } from '../../../src/analysis/shader-info.ts';
import { dispatch } from '../../support/dispatch.ts';
import { compute, expectCaught, lines, lower } from '../lowered.ts';

const BUFFERS = `
  struct Params @Block { i: i32 @Offset(0), on: bool @Offset(4), m: mat<f32x2, 2> @Offset(16) @RowMajor @MatrixStride(16) }
  struct Data @Block { v: f32x2 @Offset(0), n: i32 @Offset(8), items: array<i32, ?, stride 12> @Offset(16) }
  %data = var ssbo Data @DescriptorSet(0) @Binding(2)
  %many = var ssbo array<Data, 2> @DescriptorSet(0) @Binding(1)
  %params = var ubo Params @DescriptorSet(0) @Binding(0)`;
const INDEX = '%pi = access %params, 0\n%raw = load %pi\n%i = iand %raw, 1\n%n = access %data, 1';

test('follows a row-major matrix by its stride', () => {
  const source = compute(BUFFERS, '%p = access %params, 2, 1\n%q = access %data, 0\ncopy %q, %p');
  const module = lower(source, 'explicit-io');
  expect(lines(module, /load|store/)).toEqual(['f32 = load_ubo 0, 20', 'f32 = load_ubo 0, 36', 'store_ssbo 0, 0, _']);
  expectCaught(source, module, '0, 36', '0, 24');
});

const ELEMENT = compute(
  BUFFERS,
  `${INDEX}\n%p = access %many, %i, 2, %raw\n%old = atomic_iadd %p, 1, 0, 5\nstore %n, %old`,
);

test('numbers blocks by binding, and lowers atomics', () => {
  const module = lower(ELEMENT, 'explicit-io');
  expect(lines(module, /_ssbo|imul|= iadd/)).toEqual([
    'imul _, 12',
    'iadd _, 16',
    'i32 = atomic_iadd_ssbo _, _, 1, 0, 5 @MayBeUnbound',
    'store_ssbo 2, 8, _',
  ]);
  expect(gatherInfo(module, module.entryPoints[0])).toMatchObject({ ubos: 1, ssbos: 3, writesMemory: true });
  expectCaught(ELEMENT, module, 'store_ssbo 2', 'store_ssbo 1');
});

test('gives addresses in the global format', () => {
  const module = lower(ELEMENT, 'explicit-io(addressFormat=global)', '-O');
  expect(lines(module, /_global/)).toEqual([
    'i32 = load_global_constant _ @Aligned(16)',
    'i32 = atomic_iadd_global _, 1, 0, 5 @MayBeUnbound @Aligned(4)',
    'store_global _, _ @Aligned(8)',
  ]);
});

test('takes the length of an array from the size of its buffer', () => {
  const module = lower(
    compute(BUFFERS, '%l = array_length<2> %data\n%n = access %data, 1\nstore %n, %l'),
    'explicit-io',
  );
  expect(lines(module, /_size/)).toEqual(['ssbo_size 0']);
  const [words] = dispatch(module, [{ set: 0, binding: 2, words: new Array(4 + 3 * 5).fill(0) }]);
  expect(words[2]).toBe(5);
});

test('follows device addresses, and those that it loads', () => {
  const source = compute(
    `struct Node @Block { value: i32 @Offset(0), next: ptr<global, i32, stride 8> @Offset(8) }
    struct Push @Block { head: ptr<global, Node> @Offset(8) }
    %push = var push Push`,
    `%p = access %push, 0
    %head = load %p
    %q = access %head, 1
    %next = load %q @Aligned(8)
    %far = ptr_access %next, 3
    store %far, 7 @Aligned(4)`,
  );
  expect(lines(lower(source, 'explicit-io', '-O'), /load|store|iadd|access/)).toEqual([
    'i64 = load_push 8',
    'iadd _, i64(8)',
    'i64 = load_global _ @Aligned(8)',
    'iadd _, i64(24)',
    'store_global _, 7 @Aligned(4)',
  ]);
});

test('lays out shared memory, with booleans as words and specialized arrays last', () => {
  const source = compute(
    `${BUFFERS}
    %length = spec_constant 2 @SpecId(0)
    %first = var shared array<i32, %length>
    %second = var shared array<i32, %length>
    %flag = var shared bool
    %zeroed = var shared i32 = 0`,
    `${INDEX}
    %a = access %first, %i
    %b = access %second, 0
    %on = access %params, 1
    store %a, 3
    store %b, 4
    copy %flag, %on
    control_barrier 2, 2, 264
    %c = load %flag
    %x = load %a
    %y = load %zeroed
    %z = select %c, %x, %y
    store %n, %z`,
  );
  const module = lower(source, 'explicit-io', 'remove-dead-variables', 'sweep');
  expect(lines(module, /var shared/).map((line) => line.split('@SharedOffset')[1])).toEqual([
    '(8)',
    '(_)',
    '(0)',
    '(4)',
  ]);
  expect(lines(module, /(load|store) /)).toEqual([]);
});

test('leaves a shared variable whose pointer escapes', () => {
  const source = compute('%s = var shared i32', 'store %s, 1\nopaque OpUse(%s)');
  expect(lines(lower(source, 'explicit-io'), /store/)).toEqual(['store _, 1']);
});

test('passes on pointers respect explicit accesses to the same bytes', () => {
  const source = compute(
    `struct Data @Block { n: i32 @Offset(0), m: i32 @Offset(4) }
    %data = var ssbo Data @DescriptorSet(0) @Binding(0)`,
    `%p = access %data, 0
    %q = access %data, 1
    store %p, 1
    %x: i32 = load_ssbo 0, 0
    store %p, 2
    store_ssbo 0, 0, 5
    %y = load %p
    %z: i32 = load_ssbo 0, 0
    %s = iadd %x, %y
    %t = imul %s, %z
    store %q, %t`,
  ).replace('@Binding(0)', '@Binding(0) @Lowered @BlockIndex(0)');
  expect(dispatch(lower(source, '-O'), [{ set: 0, binding: 0, words: [0, 0] }])).toEqual([[5, 30]]);
});

test('only a fixed place in a buffer that is certainly bound is speculated', () => {
  const guarded = (path: string): string =>
    compute(
      `${BUFFERS}\n%more = var ubo array<Params, 2> @DescriptorSet(1) @Binding(0)`,
      `${INDEX}\n%c = ieq %i, 0\n%r = if %c {\n%p = access ${path}\n%x = load %p\nyield %x } else { yield 0 }\nstore %n, %r`,
    );
  const branches = (path: string): string[] => lines(lower(guarded(path), 'explicit-io', 'peephole-select'), / if /);
  expect(branches('%params, 0')).toHaveLength(0);
  expect(branches('%more, 1, 0')).toHaveLength(1);
});

test.each(['index-offset', 'global'])('a buffer from a descriptor heap is an address under %s', (format) => {
  const source = compute(
    `type #0 = OpTypeUntypedPointerKHR(0)
    type #1 = OpTypeBufferEXT(12)
    struct Params @Block { n: i32 @Offset(16) }
    struct Data @Block { n: i32 @Offset(0), items: array<i32, ?, stride 4> @Offset(4) }
    %heap: #0 = opaque_pure OpUntypedVariableKHR(0) @BuiltIn(ResourceHeapEXT)`,
    `%first: #0 = opaque_pure OpUntypedAccessChainKHR(type #1, %heap, i32(0))
    %second: #0 = opaque_pure OpUntypedAccessChainKHR(type #1, %heap, i32(1))
    %params: ptr<ubo, Params> = opaque_pure OpBufferPointerEXT(%first)
    %data: ptr<ssbo, Data> = opaque_pure OpBufferPointerEXT(%second)
    %p = access %params, 0
    %n = load %p
    %length = array_length<1> %data
    %count = access %data, 0
    %old = atomic_iadd %count, 1, 0, %length
    %item = access %data, 1, 0
    store %item, %n`,
  );
  const module = lower(source, `explicit-io(addressFormat=${format})`, 'cse');
  expect(lines(module, /heap_buffer|_global|access/)).toEqual([
    'heap_buffer_address _',
    'i32 = load_global_constant _ @Aligned(16)',
    'heap_buffer_address _',
    'heap_buffer_size _',
    'i32 = atomic_iadd_global _, 1, 0, _ @Aligned(16)',
    'store_global _, _ @Aligned(4)',
  ]);
  expectCaught(source, module, 'i64(16)', 'i64(20)');
});
