import { expect, test } from 'vitest';
import { compile, fragment, placesOf, vertex } from '../link/support.ts';
import { sandbox } from './sandbox.ts';

const VERT = vertex('@0 out vec4 a; @1 out vec4 b;', 'a = p; b = q;');
const [vert, frag] = compile({ vert: VERT, frag: fragment('@1 in vec4 b;', 'b.x') });
const [stranger] = compile({ frag: fragment('@5 in vec4 c;', 'c') });
const FILES = { 'v.spv': vert.input, 'f.spv': frag.input, 'other.spv': stranger.input };

test('link writes each stage under its own name', () => {
  const { burnish, list, read } = sandbox(FILES);
  const result = burnish('link f.spv v.spv -Os --strip-debug --verify -o out');
  expect(result).toMatchObject({ status: 0, stderr: expect.stringMatching(/^same on \d+ inputs/) });
  expect(list('out')).toEqual(['f.spv', 'v.spv']);
  expect(placesOf(read('out/v.spv'), 'out')).toBe('1.x');
});

test.each([
  ['v.spv other.spv -o out', 1, "other.spv: the input 'c' at location 5 is read, but v.spv has no output there\n"],
  ['v.spv -o out', 2, 'burnish: linking needs at least two stages\n'],
  ['v.spv f.spv', 2, 'burnish: say which folder to write to with -o\n'],
])('link %s writes nothing', (args, status, stderr) => {
  const { burnish, list } = sandbox(FILES);
  expect(burnish(`link ${args}`)).toMatchObject({ status, stderr });
  expect(list()).toEqual(Object.keys(FILES).sort());
});

test('link replaces no stage if one cannot be written', () => {
  const { burnish, list, read } = sandbox({ ...FILES, 'out/v.spv': 'old', 'out/f.spv/in-the-way': '' });
  expect(burnish('link v.spv f.spv -o out').status).toBe(1);
  expect(list('out')).toEqual(['f.spv/in-the-way', 'v.spv']);
  expect(read('out/v.spv').toString()).toBe('old');
});
