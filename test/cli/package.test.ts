import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { verify } from '../../src/index.ts';
import { compileGlsl, expectValidSpirv } from '../support/khronos.ts';
import { EXAMPLE, ROOT, sandbox } from './sandbox.ts';

const source = (name) => readFileSync(join(ROOT, name), 'utf8');

test("the README's command optimizes the example", () => {
  const [, command, output] = source('README.md').match(/npx (burnish opt .* -o (\S+))/);
  const { shell, read } = sandbox({ 'examples/lighting.frag.spv': EXAMPLE });
  expect(shell(command)).toMatchObject({ status: 0, stderr: '' });
  expectValidSpirv(read(output));
  expect(read(output).length).toBeLessThan(EXAMPLE.length);
});

test("the manual's first example runs against the built library", () => {
  const [, program] = source('docs/api.md').match(/```js\n([^`]*)```/);
  const { shell, read, path } = sandbox({ 'examples/lighting.frag.spv': EXAMPLE, 'main.mjs': program });
  mkdirSync(path('node_modules'));
  symlinkSync(ROOT, path('node_modules/burnish'));
  expect(shell('"$0" main.mjs')).toMatchObject({ status: 0, stderr: '' });
  expectValidSpirv(read('small.spv'));
});

test('the example binary is its source, compiled', () => {
  expect(verify(compileGlsl(source('examples/lighting.frag'), 'frag'), EXAMPLE).kind).toBe('same');
});

test("the CLI's bundle refers to ops directly, not through a namespace object", () => {
  const core = source('dist/cli/program.cjs');
  expect(core).toMatch(/\.op === Load\b/);
  expect(core).not.toMatch(/\.op === [\w$]+\.Load\b/);
});
