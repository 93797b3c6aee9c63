import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import ts from 'typescript';
import { expect, onTestFinished, test } from 'vitest';
import { toPlainCode } from '../../scripts/plain-code.ts';

const SOURCE = `
  const Flag = { A: 1 << 2, B: 3 } as const;
  const Loose = { A: 1 };
  Loose.A = 2;
  const seen: unknown[] = [Flag.A + Flag.B, Loose.A];
  const growing = [1];
  const later: (() => number)[] = [];
  outer: for (const x of growing) {
    if (x < 4) growing.push(x + 1);
    for (const [a, , c = 9] of [[x, 0], [5, 6, 7]]) {
      if (x === 2) continue outer;
      later.push(() => a * c);
    }
  }
  for (const get of later) seen.push(get());
  for (const [key, value] of new Map([[1, 2]])) seen.push(key, value);
  const [first] = new Set([8]);
  const [head, ...tail] = growing;
  const either = growing.length > 1 ? new Set([3]) : [4];
  for (const item of either) seen.push(item);
  seen.push(first, head, tail, [[1, 2]].map(([p, q]) => p - q));
  JSON.stringify(seen);`;

test('plain code means the same, and only arrays and fixed tables are made plain', () => {
  const folder = mkdtempSync(join(tmpdir(), 'burnish-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'subject.ts');
  writeFileSync(path, SOURCE);
  const options = { target: ts.ScriptTarget.ES2023, lib: ['lib.es2023.d.ts'], types: [] };
  const program = ts.createProgram([path], options);
  const plain = toPlainCode(program.getSourceFile(path), program.getTypeChecker());
  const run = (code) => runInNewContext(ts.transpile(code, options));

  expect(run(plain)).toBe(run(SOURCE));
  expect(plain.match(/ of [\w ]+/g)).toEqual([' of new Map', ' of either']);
  expect(plain).toContain('[(1 << 2) + (3), Loose.A]');
  expect(plain).toContain('{ 0: a, 2: c = 9 }');
});
