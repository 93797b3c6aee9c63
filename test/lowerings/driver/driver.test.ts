import { describe, expect, test } from 'vitest';
import { tableEntriesOf } from '../../../src/analysis/driver-state.ts';
import { gatherInfo } from '../../../src/analysis/shader-info.ts';
import { cloneModule } from '../../../src/ir/clone.ts';
import { parse } from '../../support/rewrite.ts';
import { compute, expectCaught, lines, lower, run, shader } from '../lowered.ts';

const BUFFERS = `
  struct Params @Block { n: i32 @Offset(0), items: array<i32, 4, stride 16> @Offset(16) }
  struct Data @Block { n: i32 @Offset(0), items: array<i32, ?, stride 4> @Offset(4) }
  %params = var ubo array<Params, 2> @DescriptorSet(0) @Binding(0)
  %data = var ssbo Data @DescriptorSet(0) @Binding(1)`;

describe('gs-intrinsics', () => {
  const emitting = (primitive: string): string =>
    shader(
      'Geometry',
      '%out = var out i32 @Location(0)',
      `loop (%i = 0) {
        store %out, %i
        emit_vertex
        end_primitive
        continue
      } continuing {
        %j = iadd %i, 1
        %more = ult %j, 4
        repeat_if %more (%j)
      }
      emit_vertex 1`,
      `@${primitive} @OutputVertices(3)`,
    );

  test('counts each stream, up to the declared number', () => {
    const source = emitting('OutputLineStrip');
    const module = lower(source, 'gs-intrinsics');
    expect(lines(module, /_counter|set_/)).toEqual([
      'emit_vertex_with_counter<0> _',
      'end_primitive_with_counter<0> _',
      'emit_vertex_with_counter<1> _',
      'set_vertex_count<0> _',
      'set_vertex_count<1> _',
    ]);
    expectCaught(source, module, /(ult %\w+), 3/, '$1, 4');
    lower(source, 'gs-intrinsics', 'io', '-O');
  });

  test('points end no primitive', () => {
    expect(lines(lower(emitting('OutputPoints'), 'gs-intrinsics'), /end_primitive/)).toEqual([]);
  });
});

describe('tables', () => {
  const SOURCE = compute(
    `${BUFFERS}\n%groups = var in i32x3 @BuiltIn(NumWorkgroups)`,
    `%g = access %groups, 1
    %y = load %g
    %length = array_length<1> %data
    %i = iand %length, 1
    %p = access %params, %i, 1, %i
    %x = load %p
    %sum = iadd %x, %y
    %q = access %data, 0
    store %q, %sum`,
  );

  test('hold what the driver supplies, and list it', () => {
    const module = lower(SOURCE, 'io', 'explicit-io', 'sysval-table-load', 'agx-ubo');
    expect(lines(module, /load_/)).toEqual([
      'i32 = load_table<0, 4> 0',
      'i32 = load_table<1, 0> 0',
      'i64 = load_table<1, 8> _',
      'i32 = load_global_constant _ @MayBeUnbound @Aligned(4)',
    ]);
    expect(tableEntriesOf(cloneModule(module))).toEqual([
      { table: 0, offset: 0, size: 12, name: 'NumWorkgroups' },
      { table: 1, offset: 0, size: 4, name: 'ssbo_size' },
      { table: 1, offset: 8, size: 16, name: 'ubo_address' },
    ]);
    expectCaught(SOURCE, module, 'load_table<0, 4>', 'load_table<0, 8>');
  });

  test('each stage has its own', () => {
    const source = shader('Fragment', BUFFERS, '%q = access %data, 0\nstore %q, 1');
    const module = lower(source, 'explicit-io(addressFormat=global)', 'sysval-table-load');
    expect(lines(module, /load_/)).toEqual(['i64 = load_table<6, 0> 0']);
  });
});

describe('agx-bindless', () => {
  const SOURCE = compute(
    `%textures = var handle array<sampled_image<image<f32, 2D>>, 2> @DescriptorSet(0) @Binding(0)
    %target = var handle image<i32, 2D, storage, R32ui> @DescriptorSet(0) @Binding(1)`,
    `%p = access %textures, 1
    %t = load %p
    %image = image_of %t
    %size: i32x2 = image_size_lod %image, 0
    %w = load %target
    image_write %w, %size, i32x4(1)`,
  );

  test('takes queries, and storage images on request', () => {
    const descriptors = (pass: string): string[] =>
      lines(lower(SOURCE, pass, '-O'), /bindless/).map((line) => line.split('= ')[1]);
    expect(descriptors('agx-bindless')).toEqual(['bindless_descriptor 1']);
    expect(descriptors('agx-bindless(allImages)')).toEqual(['bindless_descriptor 1', 'bindless_descriptor 2']);
  });

  test('a subpass read is still a read of the framebuffer', () => {
    const source = shader(
      'Fragment',
      '%input = var handle image<f32, SubpassData, storage> @DescriptorSet(0) @Binding(0)\n%out = var out f32x4 @Location(0)',
      '%i = load %input\n%t = image_read %i, i32x2(0)\nstore %out, %t',
    );
    const module = lower(source, 'agx-bindless(allImages)');
    expect(gatherInfo(module, module.entryPoints[0])).toMatchObject({ usesBindless: true, readsFramebuffer: true });
  });
});

describe('shader calls', () => {
  const CALL = 'opaque OpExecuteCallableKHR(i32(0), %payload)';
  const calling = (code: string): string =>
    shader(
      'RayGenerationKHR',
      `${BUFFERS}\n%payload = var CallableDataKHR i32`,
      `%q = access %data, 0\n%p = access %params, 0, 0\n%u = load %p\n%kept = load %q\n${code}`,
    );
  const DOUBLED = calling(`%d = imul %u, 2\n${CALL}\n%sum = iadd %d, %kept\nstore %q, %sum`);

  test('recompute what is uniform, and spill the rest', () => {
    const module = lower(DOUBLED, 'shader-calls(split=false)', 'cse', 'dce');
    expect(lines(module, /stack|resume|imul/)).toEqual([
      'store_stack 0, _',
      'resume<0>',
      'imul _, 2 !pinned',
      'i32 = load_stack 0',
    ]);
    expect(lines(module, /^entry/)[0]).toContain('@DriverStackBytes(4)');
  });

  test('give up on a chain past the limit', () => {
    expect(lines(lower(DOUBLED, 'rematerialize(limit=3)'), /imul/)).toHaveLength(2);
    expect(lines(lower(DOUBLED, 'rematerialize(limit=2)'), /imul/)).toHaveLength(1);
    expect(lines(lower(DOUBLED, 'shader-calls(rematerialize=2)'), /store_stack/)).toHaveLength(2);
  });

  test('restore a value that a loop uses before its call', () => {
    const source = calling(`%r = loop (%i = 0) {
        store %payload, %kept
        ${CALL}
        continue
      } continuing {
        %j = iadd %i, 1
        %more = ult %j, 3
        repeat_if %more (%j) else (%i)
      }
      store %q, %r`);
    const module = lower(source, 'shader-calls(split=false)');
    expect(lines(module, /_stack/)).toEqual([
      'store_stack 0, _',
      'store_stack 4, _',
      'i32 = load_stack 0',
      'i32 = load_stack 4',
    ]);
  });

  test('recompute nothing from what was restored before an earlier call', () => {
    const source = calling(`${CALL}\n%d = imul %kept, 2\nstore %payload, %d\n${CALL}\nstore %q, %d`);
    expect(lines(lower(source, 'shader-calls(split=false)'), /load_stack|resume|imul/)).toEqual([
      'resume<0>',
      'i32 = load_stack 0',
      'imul _, 2',
      'resume<1>',
      'i32 = load_stack 4',
    ]);
  });

  test('leave the arm that makes no call', () => {
    const source = calling(`%c = ieq %u, 0\nif %c {\n${CALL}\n} else {\nstore %q, %kept\n}`);
    expect(lines(lower(source, 'shader-calls'), /_stack|pinned/)).toEqual([]);
    expect(run(parse(calling('store %q, %u')), 'shader-calls')).toBe(false);
  });
});
