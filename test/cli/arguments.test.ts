import { expect, test } from 'vitest';
import { expandWildcards } from '../../src/cli/arguments.ts';
import { EXAMPLE, sandbox } from './sandbox.ts';

test('@file gives arguments, with quotes, comments and further files, in any encoding', () => {
  const { burnish, list } = sandbox({
    'my shaders/a.spv': EXAMPLE,
    "it's\\b.spv": EXAMPLE,
    '@scope/c.spv': EXAMPLE,
    all: '\uFEFFopt -Os\r\n  # "a comment\r\n\'my shaders\'/a.spv\t"it\'s\\b.spv" @more\r\n',
    more: Buffer.from('\uFEFF@scope/c.spv --output="out put"', 'utf16le'),
  });
  expect(burnish('@all').status).toBe(0);
  expect(list('out put')).toEqual(['a.spv', 'c.spv', "it's\\b.spv"]);
});

test.each([
  ['@circle', 2, 'burnish: @circle leads back to itself\n'],
  ['@open', 2, 'burnish: open:2:4: this quote is not closed\n  -o "out\n     ^\n'],
  ['@ansi', 2, 'burnish: ansi:2:4: this is not UTF-8: save the file as that\n  -o \uFFFD\n     ^\n'],
  ['@none', 1, '@none: cannot read: no such file or directory\n'],
])('%s is an error', (arg, status, stderr) => {
  const { burnish } = sandbox({
    circle: '@circle',
    ansi: Buffer.from('# é\n-o é', 'latin1'),
    open: 'a.spv\n-o "out\n',
  });
  expect(burnish(`dis ${arg}`)).toMatchObject({ status, stderr });
});

test("wildcards are expanded as a shell would, which Windows's do not", async () => {
  const { path } = sandbox({ 'x (1)/b.SPV': '', 'x (1)/a.spv': '', 'x (1)/[y]/c.spv': '' });
  const kept = ['-D', 'A=*', path('*.none')];
  expect(await expandWildcards([path('x (1)/?.spv'), path('x (1)/[y]/*'), ...kept])).toEqual([
    ...['a.spv', 'b.SPV', '[y]/c.spv'].map((name) => path(`x (1)/${name}`)),
    ...kept,
  ]);
});
