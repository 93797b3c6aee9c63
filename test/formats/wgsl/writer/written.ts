import { expect } from 'vitest';
import { optimize, verify } from '../../../../src/index.ts';
import { expectValidWgsl } from '../../../support/dawn.ts';

export const WORDS = '@group(0) @binding(0) var<storage, read_write> w: array<u32, 16>;';

export const compute = (body: string, globals = '') =>
  `${WORDS}\n${globals}\n@compute @workgroup_size(1) fn main() { ${body} }`;

/** The shader as WGSL, which Dawn accepts and which does the same. */
export async function written(input, options = {}) {
  const { output, warnings } = optimize(input, { ...options, to: 'wgsl' });
  await expectValidWgsl(output);
  expect(warnings).toEqual([]);
  // A shader this small may have one arm that cannot run.
  expect(verify(input, output, { afterFile: 'a.wgsl', minCoverage: 66 }), output).toMatchObject({ kind: 'same' });
  return output;
}

/** The statements of the last function, on one line. */
export function bodyOf(text: string) {
  return text
    .slice(text.lastIndexOf('fn '))
    .replace(/^.*\n|\n}\n$/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}
