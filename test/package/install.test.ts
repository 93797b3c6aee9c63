/** What a user gets: the package installed in an empty project, far from this checkout and its `node_modules`. */

import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { context } from 'esbuild';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { EXAMPLE, ROOT } from '../cli/sandbox.ts';
import { useBrowser } from '../support/browser.ts';
import { expectValidSpirv } from '../support/khronos.ts';
import { LONG } from '../support/long.ts';

/** A git URL installs all that builds the package, which an empty cache must download. */
const INSTALL_TIMEOUT = 900_000;

const open = useBrowser();
const folder = mkdtempSync(join(tmpdir(), 'burnish-install-'));
const env = { ...process.env, npm_config_prefer_offline: 'true', npm_config_audit: 'false', npm_config_fund: 'false' };
const runIn = (cwd, program, ...args) => execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });

afterAll(() => rmSync(folder, { recursive: true }));

/** Copies the files that git would have, and the ignored ones that are named. */
function copyCheckout(to, kept = []) {
  const ignored = ['.git', ...readFileSync(join(ROOT, '.gitignore'), 'utf8').split('\n')];
  cpSync(ROOT, to, { recursive: true, filter: (path) => path === ROOT || !ignored.includes(basename(path)) });
  for (const name of kept) cpSync(join(ROOT, name), join(to, name), { recursive: true });
}

/** A repository that holds the working tree. */
function committed() {
  const repository = mkdtempSync(join(folder, 'repository-'));
  copyCheckout(repository);
  const settings = ['user.name=test', 'user.email=test@example.com', 'commit.gpgSign=false'];
  const git = (...args) => runIn(repository, 'git', ...settings.flatMap((setting) => ['-c', setting]), ...args);
  git('init');
  git('add', '.');
  git('commit', '--no-verify', '--message', 'The working tree');
  return repository;
}

function pack(checkout) {
  const [{ filename }] = JSON.parse(runIn(checkout, 'npm', 'pack', '--json'));
  return join(checkout, filename);
}

/** Some versions of npm run `prepare` in spite of `--ignore-scripts`, so this packs a copy that has no scripts. */
function packThisBuild() {
  const copy = join(folder, 'copy');
  copyCheckout(copy, ['dist']);
  writeFileSync(join(copy, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  return pack(copy);
}

/** In a fresh clone, where the README's first command must work too. A build in the checkout would take `dist` from the other tests. */
function packFreshClone() {
  const clone = join(folder, 'clone');
  runIn(folder, 'git', 'clone', committed(), clone);
  const tarball = pack(clone);
  rmSync(join(clone, 'dist'), { recursive: true });
  const [command, output] = readFileSync(join(clone, 'README.md'), 'utf8').match(/^npm install && npx .* -o (\S+)$/m);
  runIn(clone, 'sh', '-c', command);
  expectValidSpirv(readFileSync(join(clone, output)));
  return tarball;
}

describe('installed from a tarball of this build', () => testInstalled('built', packThisBuild));
describe('installed from a tarball of a fresh clone', LONG, () => testInstalled('cloned', packFreshClone));
describe('installed from a git URL', LONG, () => testInstalled('git URL', () => `git+${pathToFileURL(committed())}`));

function testInstalled(way, specifier) {
  const project = join(folder, way);
  const run = (program, ...args) => runIn(project, program, ...args);
  const read = (name) => readFileSync(join(project, name));

  beforeAll(() => {
    cpSync(join(ROOT, 'test/package/project'), project, { recursive: true });
    writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
    cpSync(join(ROOT, 'examples/custom-pass.js'), join(project, 'custom-pass.js'));
    mkdirSync(join(project, 'shaders'));
    for (const name of ['lighting.frag', 'lighting.frag.spv']) {
      cpSync(join(ROOT, 'examples', name), join(project, 'shaders', name.replace('lighting.frag.', 'built.')));
    }
    run('npm', 'install', specifier());
  }, INSTALL_TIMEOUT);

  test('the command optimizes and verifies SPIR-V and GLSL', () => {
    run('npx', '--no', '--', 'burnish', 'opt', '--verify', 'shaders', '-o', 'out');
    for (const name of ['out/built.spv', 'out/lighting.frag.spv']) {
      expectValidSpirv(read(name));
      expect(read(name).length).toBeLessThan(EXAMPLE.length);
    }
  });

  test.each([
    ['WGSL', 'examples/sun.wgsl', /^struct.*@fragment fn main\(/],
    ['WebGL', 'playground/examples/plasma.frag', /void main\(\)\{/],
  ])('the command minifies and verifies %s', (_, example, minified) => {
    const name = basename(example);
    const burnish = (...args) => run('npx', '--no', '--', 'burnish', ...args);
    cpSync(join(ROOT, example), join(project, name));
    burnish('opt', '-Os', '--minify', name, '-o', `small/${name}`);
    expect(String(read(`small/${name}`))).toMatch(minified);
    expect(read(`small/${name}`).length).toBeLessThan(read(name).length * 0.6);
    expect(burnish('verify', name, `small/${name}`)).toMatch(/\bsame\b/);
  });

  test('the library and a custom pass type-check, and run in Node', () => {
    run(process.execPath, join(ROOT, 'node_modules/typescript/bin/tsc'));
    expectResults(JSON.parse(run(process.execPath, 'built/node.js')));
    expect(run(process.execPath, 'custom-pass.js')).toMatch(/^(?!.*pow).*\* .*\/\/ same\n$/s);
  });

  test('a bundle runs in a browser, which loads glslang only for GLSL', async () => {
    const options = { absWorkingDir: project, bundle: true, splitting: true, format: 'esm', minify: true } as const;
    const bundler = await context({ ...options, entryPoints: ['jobs.ts'], outdir: '.', write: false });
    onTestFinished(() => bundler.dispose());
    const { port } = await bundler.serve({ host: '127.0.0.1', port: 0, servedir: project });
    const page = await open(`http://127.0.0.1:${port}/index.html`);
    const requests = [];
    page.on('request', (request) => requests.push(request.url()));
    const job = (name) => page.evaluate(`import('./jobs.js').then((jobs) => jobs.${name}())`);

    const results = {
      wgsl: await job('wgsl'),
      small: await job('small'),
      webgl: await job('webgl'),
      custom: await job('custom'),
    };
    expect(requests.join()).not.toContain('glslang');
    expectResults({ ...results, glsl: await job('glsl') });
    expect(requests.join()).toContain('glslang');
  });

  test('every entry point loads with only the declared dependencies', () => {
    // A peer, which the user of `burnish/vite` has.
    symlinkSync(join(ROOT, 'node_modules/vite'), join(project, 'node_modules/vite'));
    const entries = Object.entries(manifest.exports).filter(([, entry]) => entry.default !== undefined);
    const imports = entries.map(([path]) => `import 'burnish${path.slice(1)}';`).join('');
    expect(run(process.execPath, '--input-type=module', '--eval', `${imports} console.log('loaded');`)).toBe(
      'loaded\n',
    );
  });

  test('the licences of what is bundled come with it', () => {
    const installed = join(project, 'node_modules/burnish');
    const files = readdirSync(installed, { recursive: true }).filter((name) => !name.startsWith('node_modules'));
    const code = files
      .filter((name) => /\.c?js$/.test(name))
      .map((name) => readFileSync(join(installed, name), 'utf8'));
    const bundled = new Set(code.join().match(/(?<=#region .*node_modules\/)(@[\w.-]+\/)?[\w.-]+/g));
    expect(bundled).toContain('commander');
    for (const name of bundled) expect(files).toContainEqual(expect.stringContaining(`licenses/${name}/LICENSE`));
    expect(files).toContain('LICENSE');
  });
}

function expectResults({ wgsl, small, webgl, custom, glsl }) {
  expect(wgsl).toMatch(/^@fragment fn main.*\{return \w\+\w;\}$/);
  expect(small).toBe(wgsl);
  expect(webgl.trim()).toBe('attribute vec4 at;void main(){gl_Position=at;}');
  expect(custom).toMatch(/^not written: pass subtract changed what the shader does/);
  expectValidSpirv(Uint8Array.from(glsl));
}
