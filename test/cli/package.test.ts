import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { verify } from '../../src/index.ts';
import { compileGlsl } from '../support/khronos.ts';
import { EXAMPLE, ROOT } from './sandbox.ts';

const source = (name) => readFileSync(join(ROOT, name), 'utf8');

test('the example binary is its source, compiled', () => {
  expect(verify(compileGlsl(source('examples/lighting.frag'), 'frag'), EXAMPLE).kind).toBe('same');
});

test("the CLI's bundle refers to ops directly, not through a namespace object", () => {
  const core = source('dist/cli/program.cjs');
  expect(core).toMatch(/\.op === Load\b/);
  expect(core).not.toMatch(/\.op === [\w$]+\.Load\b/);
});
