import { spawnSync } from 'node:child_process';
import { rmSync, utimesSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CLI, EXAMPLE, sandbox } from './sandbox.ts';

const shader = (head, body = '') => `#version 450\n${head}\nvoid main() { ${body} }\n`;
const AWKWARD = 'a b#c$d:é.h';
const has = (program) => spawnSync(program, ['--version']).status === 0;

test('lists the includes that were read, at any depth, escaped', () => {
  const { burnish, read } = sandbox({
    'a.frag': shader('#include <one.h>\n#if 0\n#include "unread.h"\n#endif'),
    'inc/one.h': `#include "${AWKWARD}"`,
    [`inc/${AWKWARD}`]: '',
    'unread.h': '',
  });
  expect(burnish(['opt', 'a.frag', '-I', 'inc', '-o', 'my out.spv', '--depfile', 'a.d']).status).toBe(0);
  const escaped = 'inc/a\\ b\\#c$$d\\:é.h';
  expect(read('a.d').toString()).toBe(
    `my\\ out.spv: \\\n  a.frag \\\n  inc/one.h \\\n  ${escaped}\ninc/one.h:\n${escaped}:\n`,
  );
});

test('a batch has a rule for each output, and no file depends on itself', () => {
  const { burnish } = sandbox({ 'in/a.frag': shader('#include "n.h"'), 'in/n.h': '', 'in/b.spv': EXAMPLE });
  expect(burnish('opt in -o in --depfile -').stdout).toBe(
    'in/a.frag.spv: \\\n  in/a.frag \\\n  in/n.h\nin/b.spv:\nin/n.h:\n',
  );
});

test('each linked stage depends on all', () => {
  const { burnish } = sandbox({ 'a.vert': shader(''), 'a.frag': shader('#include "n.h"'), 'n.h': '' });
  const sources = ' \\\n  a.vert \\\n  a.frag \\\n  n.h\n';
  expect(burnish('link a.vert a.frag -o out --depfile -').stdout).toBe(
    `out/a.vert.spv:${sources}out/a.frag.spv:${sources}n.h:\n`,
  );
});

test.each([
  ['a.frag -o - --depfile a.d', 2],
  ['a.frag -o a.spv --depfile ./a.frag', 2],
  ['a.frag -o a.spv --depfile a.spv', 2],
  ['a.frag -o a.spv --depfile n.h', 1],
  ['a.frag bad.frag -o out --depfile a.d', 1],
])('opt %s replaces nothing', (args, status) => {
  const files = { 'a.frag': shader('#include "n.h"'), 'bad.frag': shader('', 'x;'), 'n.h': '// n', 'a.d': 'old' };
  const { burnish, read } = sandbox(files);
  expect(burnish(`opt ${args}`).status).toBe(status);
  for (const [name, text] of Object.entries(files)) expect(read(name).toString()).toBe(text);
});

const COMMAND = `"${process.execPath}" "${CLI}" opt a.frag -o a.spv --depfile a.d && echo >> runs`;
const BUILD_FILES = {
  Makefile: `a.spv: a.frag\n\t${COMMAND}\n-include a.d\n`,
  'build.ninja': `rule opt\n  command = ${COMMAND}\n  depfile = a.d\nbuild a.spv: opt a.frag\n`,
};

for (const tool of ['make', 'ninja']) {
  test.runIf(has(tool))(`${tool} rebuilds when an include changes or goes, and only then`, () => {
    const { shell, path, read } = sandbox({ ...BUILD_FILES, 'a.frag': shader(`#include "${AWKWARD}"`), [AWKWARD]: '' });
    const runs = () => {
      expect(shell(tool)).toMatchObject({ status: 0, stderr: '' });
      return read('runs').length;
    };
    expect([runs(), runs()]).toEqual([1, 1]);
    const later = Date.now() / 1000 + 100;
    utimesSync(path(AWKWARD), later, later);
    // Make remarks on a time in the future.
    shell(tool);
    expect(read('runs')).toHaveLength(2);
    rmSync(path(AWKWARD));
    writeFileSync(path('a.frag'), shader(''));
    expect([runs(), runs()]).toEqual([3, 3]);
  });
}
