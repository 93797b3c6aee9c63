import { expect, test } from 'vitest';
import { constantRangeBytes, constantRangesOf } from '../../../src/analysis/driver-state.ts';
import { cloneModule } from '../../../src/ir/clone.ts';
import type { Module } from '../../../src/ir/module.ts';
import { ABSENT, layOutConstants, scanDriverConstants } from '../../../src/lowerings/buffers/adreno-constants.ts';
import { compute, expectCaught, lines, lower, shader } from '../lowered.ts';

const RESOURCES = `
  struct Table @Block { items: array<i32, 256, stride 16> @Offset(0) }
  struct Data @Block { items: array<i32, ?, stride 4> @Offset(0) }
  %a = var ubo Table @DescriptorSet(0) @Binding(0)
  %b = var ubo Table @DescriptorSet(0) @Binding(1)
  %c = var ubo Table @DescriptorSet(0) @Binding(2)
  %data = var ssbo Data @DescriptorSet(0) @Binding(3)
  %read = var handle image<i32, 2D, storage, R32ui> @DescriptorSet(1) @Binding(0)
  %counted = var handle image<i32, 2D, storage, R32ui> @DescriptorSet(1) @Binding(1)
  %written = var handle image<i32, 2D, storage, R32ui> @DescriptorSet(1) @Binding(2)`;

/** Copies elements of the uniform buffers to the storage buffer, the first of them through `%x0`. */
const copies = (...paths: string[]): string =>
  paths
    .map(
      (path, n) =>
        `%p${n} = access ${path}\n%x${n} = load %p${n}\n%q${n} = access %data, 0, ${n}\nstore %q${n}, %x${n}`,
    )
    .join('\n');

const SCATTERED = compute(RESOURCES, copies('%b, 0, 13', '%a, 0, 100', '%b, 0, 16', '%a, 0, %x0'));
const scan = (module: Module, gpuId: number, alsoRead?: string[]) =>
  scanDriverConstants(module, module.entryPoints[0], gpuId, alsoRead);

test('ubo-ranges rounds out, joins and packs what is read at fixed places', () => {
  const module = lower(SCATTERED, 'explicit-io', 'ubo-ranges');
  expect(constantRangesOf(cloneModule(module))).toEqual([
    { block: 0, start: 1600, end: 1664, fileOffset: 0 },
    { block: 1, start: 192, end: 320, fileOffset: 64 },
  ]);
  expect(lines(module, /load_/)).toEqual([
    'i32 = load_uniform<80> 0',
    'i32 = load_uniform<0> 0',
    'i32 = load_uniform<128> 0',
    'i32 = load_ubo 0, _',
  ]);
  expectCaught(SCATTERED, module, 'ConstantRange(0, 1600, 1664', 'ConstantRange(0, 1536, 1600');
});

test('ubo-ranges leaves what does not fit', () => {
  const module = lower(SCATTERED, 'explicit-io', 'ubo-ranges(limit=128)');
  expect(constantRangeBytes(module)).toBe(64);
  expect(scan(module, 630)).toMatchObject({ ubos: 2, declaredUbos: 2 });
});

test('an a630 with 192 bytes of ranges, 3 UBOs, 1 SSBO size, 2 images and clip planes', () => {
  const code = `${copies('%a, 0, 0', '%a, 0, 4', '%b, 0, 0', '%c, 0, %x0')}
    %length = array_length<0> %data
    %r = load %read
    %texel = image_read %r, i32x2(0)
    %w = load %written
    image_write %w, i32x2(0), %texel
    %t: ptr<texel, i32> = texel_pointer %counted, i32x2(0), 0
    %old = atomic_iadd %t, 1, 0, %length`;
  const module = lower(shader('Vertex', RESOURCES, code), 'explicit-io', 'ubo-ranges');
  const found = scan(module, 630, ['UserClipPlane']);
  expect(constantRangeBytes(module)).toBe(192);
  expect(found.imageDims).toEqual({
    mask: 0b110,
    count: 6,
    offsets: [
      { index: 2, offset: 0 },
      { index: 1, offset: 3 },
    ],
  });
  expect(layOutConstants(found, 192, 630)).toEqual({
    ubo: 16,
    ssboSizes: 18,
    imageDims: 19,
    driverParam: 21,
    tfbo: ABSENT,
    immediate: 30,
  });
});

test('stream outputs take constants before the a5xx only', () => {
  const globals = '%out = var out f32 @Location(0) @XfbBuffer(0) @XfbStride(4) @Offset(0)';
  const module = lower(shader('Vertex', globals, 'store %out, 1.0', '@Xfb'), 'io');
  expect(layOutConstants(scan(module, 420), 0, 420)).toMatchObject({
    ubo: ABSENT,
    driverParam: 0,
    tfbo: 1,
    immediate: 2,
  });
  expect(layOutConstants(scan(module, 530), 0, 530)).toMatchObject({ driverParam: ABSENT, tfbo: ABSENT, immediate: 0 });
});

test.each([
  ['NumWorkgroups', 3],
  ['WorkgroupSize', 7],
  ['WorkgroupId', 0],
])('%s takes %i parameters', (name, count) => {
  const source = compute(`${RESOURCES}\n%v = var in i32x3 @BuiltIn(${name})`, copies('%v, 2'));
  expect(scan(lower(source, 'io'), 630).driverParams).toBe(count);
});
