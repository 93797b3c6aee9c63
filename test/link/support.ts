import { expect } from 'vitest';
import { componentOf, locationOf, varyingsOf } from '../../src/analysis/varyings.ts';
import { readShader } from '../../src/compile/compile.ts';
import { FULL_KIT } from '../../src/compile/kits/full.ts';
import { link } from '../../src/index.ts';
import { validate } from '../../src/ir/validate.ts';
import { compileGlsl, expectValidSpirv } from '../support/khronos.ts';

/** GLSL by stage. `@1` is short for `layout(location = 1)`. */
export type Sources = Record<string, string>;

export function compile(sources: Sources) {
  return Object.entries(sources).map(([stage, text]) => {
    const source = `#version 450\n${text.replace(/@(\d+)/g, 'layout(location = $1)')}`;
    return {
      file: `a.${stage}`,
      input: compileGlsl(source, stage, stage === 'mesh' ? ['--target-env', 'spirv1.4'] : []),
    };
  });
}

export const vertex = (declarations: string, body: string) =>
  `@0 in vec4 p; @1 in vec4 q; ${declarations} void main() { gl_Position = p; ${body} }`;

export const fragment = (declarations: string, color: string) =>
  `@0 out vec4 color; ${declarations} void main() { color = vec4(${color}); }`;

/** Each variable as its first location and the components that it takes, such as `1.yz`. */
export function placesOf(shader, mode: 'in' | 'out'): string {
  const module = readShader(FULL_KIT, shader, {});
  validate(module);
  return varyingsOf(module, mode)
    .map(({ root: { cells } }) => `${locationOf(cells[0])}.${cells.map((cell) => 'xyzw'[componentOf(cell)]).join('')}`)
    .sort()
    .join(' ');
}

/** `expected` has what is left at each boundary: one string for both sides, or the outputs and the inputs. */
export function expectLinked(sources: Sources, ...expected: (string | [string, string])[]) {
  const { outputs, verdict, warnings } = link(compile(sources), { to: 'spirv', verify: true });
  expect({ kind: verdict?.kind, warnings }).toEqual({ kind: 'same', warnings: [] });
  for (const output of outputs) expectValidSpirv(output);
  const found = outputs.slice(1).map((output, index) => [placesOf(outputs[index], 'out'), placesOf(output, 'in')]);
  expect(found).toEqual(expected.map((sides) => (typeof sides === 'string' ? [sides, sides] : sides)));
  return outputs;
}
