import { expect, test } from 'vitest';
import { optimize } from '../../src/index.ts';
import { TWEAK_NAMES } from '../../src/pipelines/tweaks.ts';
import { compileGlsl, disassemble, expectValidSpirv } from '../support/khronos.ts';

/** Has something for each tweak to do otherwise. */
const SHADER = compileGlsl(
  `#version 450
  layout(binding = 0) uniform Scene { mat4 view, model; vec4 tint; int steps; };
  layout(location = 0) in vec4 a[6];
  layout(location = 0) out vec4 colour;
  void main() {
    vec4 sum = view * model * a[0];
    for (int i = 0; i < 4; i++) sum = sin(sum) * a[1] + cos(sum.wzyx);
    for (int i = 0; i < steps; i++) sum = sum * cos(a[1]) + sum.yzwx * cos(a[2]) + sum.zwxy * cos(a[3]) + sum.wxyz * cos(a[4]) * sum + cos(a[5]);
    if (sum.x > 0) sum = sum * sum.wzyx + a[2] * sum;
    colour = sum * vec4(tint.x * 2, tint.y * 3, tint.z * 4, tint.w * 5);
  }`,
  'frag',
);

const count = (tweaks, opcode: RegExp, floatMode?) =>
  disassemble(optimize(SHADER, { tweaks, floatMode, to: 'spirv' }).output).match(opcode)?.length ?? 0;

test.each(TWEAK_NAMES)('%s gives a valid shader that does the same', (name) => {
  const { output, verdict, warnings } = optimize(SHADER, { tweaks: [name], to: 'spirv', verify: true });
  expect({ kind: verdict?.kind, warnings }).toEqual({ kind: 'same', warnings: [] });
  expectValidSpirv(output);
});

test('unrolls, flattens and regroups as it is told', () => {
  expect([count([], /OpLoopMerge/g), count(['more-unrolling'], /OpLoopMerge/g)]).toEqual([2, 1]);
  expect(count([], /OpSelectionMerge/g) - count(['more-flattening'], /OpSelectionMerge/g)).toBe(1);
  expect([[], ['no-regrouping']].map((tweaks) => count(tweaks, /MatrixTimesMatrix/g, 'relaxed'))).toEqual([0, 1]);
});

test('hoists more with more room', () => {
  const hoisted = (tweaks) => {
    const beforeLastLoop = disassemble(optimize(SHADER, { tweaks, to: 'spirv' }).output)
      .split('OpLoopMerge')
      .slice(0, -1);
    return beforeLastLoop.join().match(/ Cos /g)?.length ?? 0;
  };
  expect(hoisted(['more-hoisting'])).toBeGreaterThan(hoisted([]));
  expect(hoisted(['less-hoisting'])).toBeLessThan(hoisted([]));
});

test('as-is gives the input, if that is sound', () => {
  expect(optimize(SHADER, { tweaks: ['as-is'] }).output).toEqual(new Uint8Array(SHADER));
  expect(() => optimize(SHADER.subarray(0, -8), { tweaks: ['as-is'] })).toThrow();
});

const WITH_SECRETS = `#version 450
  layout(constant_id = 0) const float secretScale = 3;
  layout(location = 0) out float secretColour;
  float secretHelper(float secretParam) { return secretParam * secretScale; } // A secret remark.
  void main() { secretColour = secretHelper(gl_FragCoord.x); }`;

test.each([
  ['as-is', '-g'],
  ['as-is', '-gVS'],
  ['gentle', '-gVS'],
] as const)('%s leaves no name or source of a %s build that is to be stripped', (name, flag) => {
  const input = compileGlsl(WITH_SECRETS, 'frag', [flag]);
  const { output } = optimize(input, { tweaks: [name], to: 'spirv', stripDebug: true });
  expect([input, output].map((bytes) => Buffer.from(bytes).includes('secret'))).toEqual([true, false]);
  expectValidSpirv(output);
});

test('as-is specializes, and does no more', () => {
  const options = { tweaks: ['as-is'], to: 'spirv', specialize: { 0: 5 } } as const;
  const text = disassemble(optimize(compileGlsl(WITH_SECRETS, 'frag'), options).output);
  expect(text).not.toContain('OpSpecConstant');
  expect(text).toContain('OpFunctionCall');
});

test.each([
  [{ tweaks: ['no-hoist'] }, 'did you mean no-hoisting'],
  [{ tweaks: ['no-hoisting', 'more-hoisting'] }, 'exclude each other'],
  [{ tweaks: ['gentle', 'no-algebra'] }, 'exclude each other'],
  [{ tweaks: ['gentle'], passes: 'dce' }, 'are for -O and -Os'],
])('refuses %j', (options, message) => {
  expect(() => optimize(SHADER, options as object)).toThrow(message);
});
