/** Runs the manual. docs/architecture.md has the conventions that its blocks follow. */
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { optimize } from '../../src/index.ts';
import { EXAMPLE, ROOT, sandbox } from '../cli/sandbox.ts';
import { compileGlsl, expectValidSpirv } from '../support/khronos.ts';
import { PAGES, WRITTEN_PAGES, WRITTEN_TEXT } from '../support/manual.ts';

/** Pages whose blocks need more than a folder of shaders, and the tests that hold them to the truth. */
const TESTED_ELSEWHERE = {
  'docs/public-api.md': 'test/package/api-report.test.ts',
  'docs/bundlers.md': 'test/plugin/pages.test.ts',
};

/** Lines of a shell block that are not run here. `install.test.ts` runs `npm install`, and `recipes.test.ts` CMake. */
const NOT_RUN = /^(npm install|cmake) .*|.* # needs .*/gm;

const source = (name) => readFileSync(join(ROOT, name), 'utf8');
const FENCE = /^```(\w*)\n(.*?)^```$/gms;
const blocksOf = (page) => [...source(page).matchAll(FENCE)].map(([, language, text]) => ({ language, text }));

const VERTEX = compileGlsl(
  `#version 450
  layout(location = 0) in vec4 position;
  layout(location = 0) out vec3 normal;
  layout(location = 1) out vec2 uv;
  layout(location = 2) out vec4 tint;
  void main() { gl_Position = tint = position; normal = position.zyx; uv = position.xy; }`,
  'vert',
);

/** Every file that the manual's examples name. */
const FILES = {
  ...Object.fromEntries(
    ['lighting.frag', 'lighting.frag.spv', 'sun.wgsl'].map((name) => [
      `examples/${name}`,
      readFileSync(join(ROOT, 'examples', name)),
    ]),
  ),
  'shader.spv': EXAMPLE,
  'shader.frag.spv': EXAMPLE,
  'shader.vert.spv': VERTEX,
  'shader.wgsl': source('examples/sun.wgsl'),
  'scene.frag.spv': EXAMPLE,
  'scene.vert.spv': VERTEX,
  'shaders/lighting.frag': source('examples/lighting.frag'),
  'shaders/scene.vert.spv': VERTEX,
  'before/a.spv': EXAMPLE,
  'after/a.spv': optimize(EXAMPLE).output,
  'sky.glsl':
    '#version 450\n#include <haze.glsl>\nlayout(location = 0) out float sky;\nvoid main() { sky = haze(STEPS); }',
  'water.frag': source('playground/examples/plasma.frag'),
  'lib/haze.glsl': 'float haze(int steps) { return gl_FragCoord.y / steps; }',
};

function project() {
  const folder = sandbox(FILES);
  mkdirSync(folder.path('node_modules'));
  symlinkSync(ROOT, folder.path('node_modules/burnish'));
  return folder;
}

function expectExcerpt(text) {
  const [heading, ...lines] = text.split('\n').map((line) => line.trim());
  expect(heading).toMatch(/^\/\/ From \S+$/);
  const path = heading.split(' ')[2];
  const files = statSync(join(ROOT, path)).isFile()
    ? [path]
    : readdirSync(join(ROOT, path)).map((name) => join(path, name));
  const original = files.map(source).join();
  expect(lines.filter((line) => !original.includes(line))).toEqual([]);
}

/** As GitHub makes them. */
function anchorsOf(page) {
  const headings = source(page)
    .replace(FENCE, '')
    .match(/(?<=^#+ ).*/gm);
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

function brokenLinksOf(page) {
  const links =
    source(page)
      .replace(FENCE, '')
      .match(/(?<=\]\()(?!https:)[^)]+/g) ?? [];
  return links.filter((link) => {
    const [name, anchor] = link.split('#');
    const file = name === '' ? page : join(dirname(page), name);
    return !existsSync(join(ROOT, file)) || (anchor !== undefined && !anchorsOf(file).includes(anchor));
  });
}

describe.each(PAGES)('%s', (page) => {
  test('has no broken link', () => expect(brokenLinksOf(page)).toEqual([]));

  if (page in TESTED_ELSEWHERE) {
    test('has a test of its own', () => expect(source(TESTED_ELSEWHERE[page])).toContain(page));
    return;
  }

  for (const { language, text } of blocksOf(page)) {
    const title = text.split('\n').find((line) => !/^(import |$)/.test(line));
    const script = text.replace(NOT_RUN, '').trim();
    const expectToRun = (command) => {
      const { shell, path } = project();
      writeFileSync(path('block'), text);
      const { status, stderr } = shell(command);
      expect(status, stderr).toBe(0);
    };
    if (language === 'sh' && script !== '') test(title, () => expectToRun(`set -e\n${script}`));
    if (language === 'js') test(title, () => expectToRun('"$0" --input-type=module < block'));
    if (language === 'ts') test(title, () => expectExcerpt(text));
    if (text.startsWith('burnish-ir')) test(title, () => expectToRun('burnish dis block'));
  }
});

test("the README's before and after is what its command makes", () => {
  const blocks = blocksOf('README.md');
  const first = blocks.findIndex(({ language }) => language === 'wgsl');
  const [before, command, after] = blocks.slice(first).map(({ text }) => text);
  expect(before).toBe(source('examples/sun.wgsl'));
  expect(project().shell(command).stdout).toBe(after);
});

test("the README's first command runs once the package is installed", () => {
  const [, command, output] = source('README.md').match(/^npm install && npx (.* -o (\S+))$/m);
  const { shell, read } = project();
  expect(shell(command).status).toBe(0);
  expectValidSpirv(read(output));
});

test('the guide to custom passes shows the example', () => {
  expect(source('examples/custom-pass.js')).toContain(blocksOf('docs/api.md').at(-1).text);
});

test('the README links to every page', () => {
  expect(PAGES.slice(1).filter((page) => !source('README.md').includes(`](${page})`))).toEqual([]);
});

test('the manual is short', () => {
  expect(WRITTEN_PAGES.length).toBeLessThanOrEqual(15);
  expect(WRITTEN_TEXT.match(/\S+/g).length).toBeLessThanOrEqual(17_000);
});

test("the changelog's links lead somewhere", () => expect(brokenLinksOf('CHANGELOG.md')).toEqual([]));
