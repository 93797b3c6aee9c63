import { expect, test } from 'vitest';
import { threadsFor } from '../../src/cli/pool.ts';
import { optimize } from '../../src/index.ts';
import { CLI, EXAMPLE, sandbox } from './sandbox.ts';

const OPTIMIZED = Buffer.from(optimize(EXAMPLE).output);
const copies = (count, content) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`in/${100 + i}.spv`, content]));

/** Large enough to start the pool, and refused at once. */
const BALLAST = { 'in/0.spv': Buffer.alloc(4_000_000), 'in/z.spv': Buffer.alloc(4_000_000) };

test('threads start only for work that pays for them', () => {
  expect(threadsFor(Array(100).fill(3000), 8)).toBe(1);
  expect(threadsFor([50_000_000], 8)).toBe(1);
  expect(threadsFor([50_000_000, 50_000_000], 8)).toBe(2);
  expect(threadsFor(Array(100_000).fill(3000), 8)).toBe(8);
});

test('the pool gives the same files and messages as one thread', () => {
  const { burnish, list, read } = sandbox({ ...copies(6, EXAMPLE), ...BALLAST });
  const [alone, pooled] = [1, 2].map((jobs) => burnish(`opt in -o ${jobs} --jobs ${jobs}`));
  expect(pooled.status).toBe(1);
  expect(pooled.stderr.replace(/in [\d.]+ s/, '')).toBe(alone.stderr.replace(/in [\d.]+ s/, ''));
  expect(list('2').map((name) => read(`2/${name}`))).toEqual(Array(6).fill(OPTIMIZED));
});

test('nesting too deep for the main thread is done on a larger stack', () => {
  const depth = 1023;
  const nest = `${'if %c {\n'.repeat(depth)}store %out, 1.0\n${'}\n'.repeat(depth)}`;
  const { shell, read } = sandbox({
    'deep.bir': `burnish-ir 1\n%out = var private f32\nfn f(%c: bool) {\n${nest}return\n}`,
  });
  const result = shell(`"$0" --stack-size=150 "${CLI}" opt --passes= deep.bir -o out.bir`);
  expect(result).toMatchObject({ status: 0, stderr: '' });
  expect(
    read('out.bir')
      .toString()
      .match(/\bif\b/g),
  ).toHaveLength(depth);
});

test('a terminal gets a progress bar', () => {
  const { shell } = sandbox(copies(2, EXAMPLE));
  const asTerminal = '--import "data:text/javascript,process.stderr.isTTY=true"';
  expect(shell(`"$0" ${asTerminal} "${CLI}" opt in -o out`).stderr).toMatch(/0\/2 files.*optimized 2 files/s);
});
