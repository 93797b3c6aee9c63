import { expect, test } from 'vitest';
import { faultsInImports } from '../../scripts/layers.ts';

const faultsIn = (files) => faultsInImports(new Map(Object.entries(files)));
const using = (path) => `import {\n  a,\n  b,\n} from '${path}';\n`;
const naming = (path) => `import type { A } from '${path}';\n`;

test.each([
  ['passes/a.ts', '../ir/b.ts', 'ir/b.ts'],
  ['formats/wgsl/codec.ts', '../../pipelines/b.ts', 'pipelines/b.ts'],
  ['plugin/a.ts', '../node/b.ts', 'node/b.ts'],
])('%s may import %s', (file, path, other) => {
  expect(faultsIn({ [file]: using(path), [other]: '' })).toEqual([]);
});

test.each([
  ['rules/a.ts', '../simplify/b.ts', 'simplify/b.ts'],
  ['formats/wgsl/a.ts', '../../pipelines/b.ts', 'pipelines/b.ts'],
  ['formats/wgsl/a.ts', '../spirv/b.ts', 'formats/spirv/b.ts'],
  ['plugin/a.ts', '../cli/b.ts', 'cli/b.ts'],
])('%s may not import %s, in any way', (file, path, other) => {
  for (const text of [using(path), naming(path), `export * from '${path}';`, `const b = await import('${path}');`])
    expect(faultsIn({ [file]: text, [other]: '' })).toEqual([expect.stringContaining(`${file} imports ${other}, but`)]);
});

test("only the last layers use Node's APIs", () => {
  expect(faultsIn({ 'api/a.ts': using('node:fs'), 'cli/a.ts': using('node:fs') })).toEqual([
    'api/a.ts imports node:fs, but must run in a browser',
  ]);
});

test('a new folder needs a layer', () => {
  expect(faultsIn({ 'other/a.ts': '' })).toEqual(['other/a.ts is in no layer']);
});

test("there is no circle but that of the IR's types", () => {
  const circle = (folder, back) =>
    faultsIn({ [`${folder}/a.ts`]: using('./b.ts'), [`${folder}/b.ts`]: back('./a.ts') });
  expect(circle('ir', naming)).toEqual([]);
  expect(circle('ir', using)).toEqual(['a circle of imports: ir/a.ts -> ir/b.ts -> ir/a.ts']);
  expect(circle('cli', naming)).toEqual(['a circle of imports: cli/a.ts -> cli/b.ts -> cli/a.ts']);
});
