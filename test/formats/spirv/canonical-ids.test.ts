import { brotliCompressSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { withCanonicalIds } from '../../../src/formats/spirv/canonical-ids.ts';
import { optimize } from '../../../src/index.ts';
import { compileGlsl, disassemble, expectValidSpirv, run } from '../../support/khronos.ts';
import { compileFixture, GLSL_FIXTURES, kernel } from '../../support/spirv.ts';

function spirvOpt(bytes: Uint8Array, ...flags: string[]): Uint8Array {
  const args = ['--target-env=spv1.6', '--skip-validation', ...flags, '-', '-o', '-'];
  const { stdout, log } = run('spirv-opt', args, bytes);
  expect(log).toBe('');
  return stdout;
}

/** Khronos's tool numbers both by first appearance, with the grammars of all instruction sets. */
function expectOnlyIdsChanged(before: Uint8Array, after: Uint8Array) {
  expect(Buffer.compare(before, after)).not.toBe(0);
  expect(Buffer.compare(spirvOpt(after, '--compact-ids'), spirvOpt(before, '--compact-ids'))).toBe(0);
}

test.each(GLSL_FIXTURES)('changes nothing but the ids of %s', (name) => {
  const written = (canonicalizeIds) => optimize(compileFixture(name), { to: 'spirv', canonicalizeIds }).output;
  expectOnlyIdsChanged(written(false), written(true));
});

test('finds the ids in debug information', () => {
  const input = optimize(compileFixture('control-flow.comp', '-gVS'), { to: 'spirv' }).output;
  expect(disassemble(input)).toContain('DebugLocalVariable');
  expectOnlyIdsChanged(input, withCanonicalIds(input));
  expectValidSpirv(withCanonicalIds(input));
});

test('tells ids from the labels of a 64-bit switch, and from indices in a constant expression', () => {
  const input = kernel({
    preamble: 'OpCapability Int64',
    declarations: `%u64 = OpTypeInt 64 0 %Two = OpTypeVector %u32 2 %n = OpSpecConstant %u32 5
      %pair = OpSpecConstantComposite %Two %n %c2 %second = OpSpecConstantOp %u32 CompositeExtract %pair 1`,
    body: `%wide = OpUConvert %u64 %x OpSelectionMerge %end None OpSwitch %wide %end 3 %a 0x200000001 %a
      %a = OpLabel OpStore %out %second OpBranch %end %end = OpLabel OpReturn`,
  });
  expectOnlyIdsChanged(input, withCanonicalIds(input));
});

test('refuses an instruction set whose operands it cannot tell apart', () => {
  const input = kernel({ preamble: '%set = OpExtInstImport "OpenCL.DebugInfo.100"', body: 'OpReturn' });
  expect(() => withCanonicalIds(input)).toThrow('"OpenCL.DebugInfo.100" cannot be told from its numbers');
});

test('variants compress together better than with dense ids, and than after spirv-opt', () => {
  const source = `#version 450
    layout(binding = 0) uniform sampler2D maps[4];
    layout(binding = 1) uniform U { vec4 lights[8]; vec4 fog; mat4 shadow; };
    layout(location = 0) in vec3 position; layout(location = 1) in vec3 normal; layout(location = 0) out vec4 color;
    vec3 lit(vec3 n, vec4 light, float shine) {
      vec3 way = normalize(light.xyz - position);
      return vec3(max(dot(n, way), 0) + pow(max(dot(reflect(-way, n), normalize(position)), 0), shine)) * light.w;
    }
    void main() {
      vec3 n = normalize(normal);
      color = texture(maps[0], position.xy);
      if ((KEY & 1) != 0) n = normalize(n + texture(maps[1], position.xy).xyz * 2 - 1);
      color.rgb *= lit(n, lights[0], 8) + lit(n, lights[1], 16) + lit(n.zyx, lights[2], 4);
      if ((KEY & 2) != 0) color.rgb *= step(textureProj(maps[2], shadow * vec4(position, 1)).x, position.z);
      color.rgb += lit(-n, lights[3], 2) * smoothstep(0.2, 0.8, color.a);
      if ((KEY & 4) != 0) color = mix(color, fog, exp(-length(position)));
      color.rgb = pow(color.rgb / (1 + color.rgb), vec3(0.45));
    }`.replace('void main', 'layout(constant_id = 0) const int KEY = 0; void main');
  const input = compileGlsl(source, 'frag');
  const keys = [0, 1, 2, 3, 4, 5, 6, 7];
  const variants = (canonicalizeIds) =>
    keys.map((KEY) => optimize(input, { to: 'spirv', specialize: { KEY }, stripDebug: true, canonicalizeIds }).output);
  const [dense, canonical] = [variants(false), variants(true)];
  const recipe = ['--freeze-spec-const', '--fold-spec-const-op-composite', '-O', '--canonicalize-ids', '--strip-debug'];
  const theirs = keys.map((key) => spirvOpt(input, `--set-spec-const-default-value=0:${key}`, ...recipe));
  for (const compress of [gzipSync, brotliCompressSync]) {
    const size = (set: Uint8Array[]) => compress(Buffer.concat(set)).length;
    expect(size(canonical)).toBeLessThan(Math.min(size(dense), size(theirs)));
  }
});
