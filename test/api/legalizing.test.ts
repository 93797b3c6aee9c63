import { expect, test, vi } from 'vitest';
import { compile } from '../../src/compile/compile.ts';
import { FULL_KIT } from '../../src/compile/kits/full.ts';
import { planFor } from '../../src/compile/plan.ts';
import { optimize } from '../../src/index.ts';
import * as Op from '../../src/ir/ops/index.ts';
import { validate } from '../../src/ir/validate.ts';
import { walk } from '../../src/ir/walk.ts';
import { wgslOperations } from '../../src/lowerings/to-wgsl/index.ts';
import { expectValidSpirv } from '../support/khronos.ts';

const WGSL = `
  @group(0) @binding(0) var<storage, read_write> data: array<u32>;
  @fragment fn main() -> @location(0) u32 { return data[0] + data[1]; }`;
const SPIRV = optimize(WGSL, { to: 'spirv' }).output;

/** The passes that changed the shader, each of which must leave valid IR. */
function changesOf(input, options) {
  const names: string[] = [];
  compile(input, planFor(FULL_KIT, { passes: '', ...options }), ({ pass }, module, run) => {
    const progress = run();
    validate(module);
    if (progress) names.push(pass.name);
    return progress;
  });
  return names;
}

test('a watcher sees WGSL being legalized for the IR, where the output needs that', () => {
  expect(changesOf(WGSL, { to: 'spirv' })).toEqual(['lower-wgsl']);
  expect(changesOf(WGSL, { target: 'llvmpipe', passes: undefined })[0]).toBe('lower-wgsl');
  expect(changesOf(WGSL, { to: 'ir' })).toEqual([]);
  expect(changesOf(WGSL, { to: 'wgsl' })).toEqual([]);
});

test('a watcher sees SPIR-V being legalized for WGSL', () => {
  expect(changesOf(SPIRV, { to: 'wgsl' })).toEqual(expect.arrayContaining(['wgsl-entry-points', 'wgsl-buffers']));
  expect(changesOf(SPIRV, { to: 'spirv' })).toEqual([]);
});

test('the self-check names a legalizing pass that made a difference', ({ onTestFinished }) => {
  const faulty = vi.spyOn(wgslOperations, 'run').mockImplementation(({ module }) =>
    walk(module.entryPoints[0].func.body, (inst) => {
      if (inst.op !== Op.IAdd) return false;
      inst.replaceWith(inst.operands[0]);
      return true;
    }),
  );
  onTestFinished(() => faulty.mockRestore());
  expect(() => optimize(SPIRV, { to: 'wgsl', verify: true })).toThrow('pass wgsl-operations changed what the shader');
});

test('a select of vectors has one condition in WGSL, though not in the SPIR-V 1.3 that is made of it', () => {
  const source = `
    @fragment fn main(@location(0) a: vec4f, @location(1) b: vec4f) -> @location(0) vec4f {
      return select(a, b, vec4(a.x < b.y));
    }`;
  expect(optimize(source).output).toContain('select(a, b, a.x < b.y)');
  expectValidSpirv(optimize(source, { to: 'spirv' }).output);
});
