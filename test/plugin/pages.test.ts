/** Vite's servers and a real browser: the example app, and hot reload. */
import { spawn } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, createServer, preview } from 'vite';
import glsl from 'vite-plugin-glsl';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { SOFTWARE_GPU } from '../../scripts/chromium.ts';
import { ROOT } from '../cli/sandbox.ts';
import { useBrowser } from '../support/browser.ts';
import { GLSL, gain, pluginOf, project, WGSL } from './project.ts';

const open = useBrowser(SOFTWARE_GPU);

const LOCAL = { host: '127.0.0.1', port: 0 };
const PATIENCE = { timeout: 60_000 };
/** What a browser logs while a module does not compile. */
const FAILED_LOAD = /status of 500|\[vite\]/;

async function serve(root, config = {}) {
  const server = await createServer({ root, logLevel: 'silent', ...config, server: { ...LOCAL, ...config.server } });
  onTestFinished(() => server.close());
  await server.listen();
  return { url: server.resolvedUrls.local[0], save: (file, text) => saveUntilSeen(server, file, text) };
}

/**
 * Vite's watcher drops a change that comes within 50 ms of the file's last, or while it is still starting to watch the
 * file, and an update reaches only the pages that have connected. A test can be that quick.
 */
async function saveUntilSeen({ watcher, ws }, file, text) {
  await vi.waitUntil(() => ws.clients.size > 0, PATIENCE);
  let isSeen = false;
  watcher.on('all', (_, changed) => (isSeen ||= changed === file));
  const save = () => {
    if (!isSeen) writeFileSync(file, text);
    expect(isSeen, `the server watches ${file}`).toBe(true);
  };
  await vi.waitFor(save, { ...PATIENCE, interval: 300 });
}

async function overlayOf(page) {
  const part = (name) => page.locator(`vite-error-overlay .${name}`).innerText();
  return { file: await part('file'), message: await part('message-body'), frame: await part('frame') };
}

/** Gives what tells whether the page is still the one that was marked. */
async function mark(page) {
  await page.evaluate('window.isMarked = true');
  return () => page.evaluate('window.isMarked === true');
}

describe('the example', () => {
  const FOLDER = join(ROOT, 'examples/webgpu');
  const names = readdirSync(FOLDER).filter((name) => name.includes('.'));
  const FILES = Object.fromEntries(names.map((name) => [name, readFileSync(join(FOLDER, name), 'utf8')]));
  const STILL = { viewport: { width: 120, height: 96 }, reducedMotion: 'reduce' };

  /** The canvas as the screen shows it, as a list of RGB. */
  async function pixelsOf(page) {
    const png = await page.screenshot({ style: 'footer, vite-error-overlay { display: none }' });
    return page.evaluate(async (bytes) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(bytes)]));
      const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
      context.drawImage(image, 0, 0);
      const { data } = context.getImageData(0, 0, image.width, image.height);
      return Array.from({ length: data.length / 4 }, (_, i) => [...data.subarray(4 * i, 4 * i + 3)]);
    }, Array.from(png));
  }

  const isCopper = ([red, green]) => red > 150 && red > green + 25;
  const ringsOf = (page) =>
    vi.waitFor(async () => {
      const pixels = await pixelsOf(page);
      expect(pixels.filter(isCopper).length).toBeGreaterThan(20);
      return pixels;
    }, PATIENCE);

  test('is served by its npm script', async () => {
    const args = ['run', 'example', '--no-update-notifier', '--', '--host', LOCAL.host, '--port', '0'];
    const npm = spawn('npm', args, { cwd: ROOT, detached: true, env: { ...process.env, NO_COLOR: '1' } });
    onTestFinished(() => void process.kill(-npm.pid));
    let printed = '';
    npm.stdout.on('data', (text) => (printed += text));
    const [url] = await vi.waitUntil(() => printed.match(/http:\/\/127\S+\//), PATIENCE);
    await ringsOf(await open(url, STILL));
  });

  test('built for production, draws what its unoptimized shader does, and asks no other origin for anything', async () => {
    const root = project(FILES).path('.');
    vi.stubEnv('NODE_ENV', 'production');
    await build({ root, logLevel: 'silent' }).finally(vi.unstubAllEnvs);
    const server = await preview({ root, logLevel: 'silent', preview: LOCAL });
    onTestFinished(() => server.close());
    const [url] = server.resolvedUrls.local;
    const page = await open('about:blank', STILL);
    const origins = new Set();
    page.on('request', (request) => origins.add(`${new URL(request.url()).origin}/`));
    await page.goto(url);
    const pixels = await ringsOf(page);
    expect([...origins]).toEqual([url]);
    const length = Number((await page.innerText('output')).replace(/\D/g, ''));
    expect(length).toBeLessThan(FILES['rings.wgsl'].length * 0.6);

    const raw = project({ ...FILES, 'main.js': FILES['main.js'].replaceAll("./rings.wgsl'", "./rings.wgsl?raw'") });
    const expected = await ringsOf(await open((await serve(raw.path('.'))).url, STILL));
    // Rounding may send a ray that grazes a ring elsewhere.
    const wrong = pixels.filter((pixel, i) => pixel.some((value, lane) => Math.abs(value - expected[i][lane]) > 3));
    expect(wrong.length).toBeLessThan(pixels.length / 200);
  });

  test('takes an edited shader without a reload, and shows an error at its line until it is mended', async () => {
    const { path } = project(FILES);
    const { url, save } = await serve(path('.'));
    const page = await open(url, STILL, FAILED_LOAD);
    await ringsOf(page);
    const isSamePage = await mark(page);
    const source = FILES['rings.wgsl'];
    const last = /return vec4f\(pow.*/;
    const paint = (colour) => save(path('rings.wgsl'), source.replace(last, `return vec4f(${colour}, 1);`));
    const expectAll = (colour) =>
      vi.waitFor(async () => expect([...new Set((await pixelsOf(page)).map(String))]).toEqual([colour]), PATIENCE);

    await paint('0.2, 0.4, 1');
    await expectAll('51,102,255');

    await paint('rust');
    const line = source.split('\n').findIndex((text) => last.test(text)) + 1;
    expect(await overlayOf(page)).toEqual({
      file: `${path('rings.wgsl')}:${line}:15`,
      message: "'rust' is not declared",
      frame: expect.stringContaining('return vec4f(rust, 1);'),
    });
    await expectAll('51,102,255');

    await paint('1, 0.6, 0');
    await expectAll('255,153,0');
    expect(await page.locator('vite-error-overlay').count()).toBe(0);
    expect(await isSamePage()).toBe(true);
  });
});

describe("the manual's snippets", () => {
  const PAGE = readFileSync(join(ROOT, 'docs/bundlers.md'), 'utf8');
  const snippets = Object.fromEntries(
    Array.from(PAGE.matchAll(/```js\n\/\/ (\S+)\n([^`]*)/g), (match) => match.slice(1)),
  );
  const FILES = {
    ...snippets,
    'index.html': `<link rel="icon" href="data:,"><pre></pre>
      <script>useShader = (code) => (document.querySelector('pre').textContent = code)</script>
      <script type="module" src="main.js"></script>`,
  };
  const expectShown = (page, text) => page.locator('body > pre', { hasText: text }).waitFor();

  /** The same, for GLSL whose includes are outside Vite's root. */
  async function openGlsl(files) {
    const { path } = project({
      'app/index.html': FILES['index.html'],
      'app/main.js': FILES['main.js'].replaceAll('sky.wgsl', 'sky.frag'),
      'app/sky.frag': GLSL.replace('lib/', '../lib/'),
      ...files,
    });
    const { url, save } = await serve(path('app'), { plugins: [pluginOf('vite')({ to: 'wgsl' })] });
    return { page: await open(url, {}, FAILED_LOAD), path, save };
  }

  test('reload a shader', async () => {
    const { path } = project({ ...FILES, 'sky.wgsl': WGSL });
    const { url, save } = await serve(path('.'));
    const page = await open(url);
    await expectShown(page, 'fn größe(');
    const isSamePage = await mark(page);
    await save(path('sky.wgsl'), WGSL.replace('0.25', '3.25'));
    await expectShown(page, '6.5');
    expect(await isSamePage()).toBe(true);
  });

  test('follow includes, also one that is new and has an error', async () => {
    const { page, path, save } = await openGlsl({ 'lib/gain.glsl': gain('3.5'), 'lib/other.h': gain('loudness') });
    await expectShown(page, '3.5');
    const isSamePage = await mark(page);
    await save(path('lib/gain.glsl'), gain('4.5'));
    await expectShown(page, '4.5');

    await save(path('lib/gain.glsl'), '#include "other.h"');
    expect(await overlayOf(page)).toMatchObject({ file: `${path('lib/other.h')}:3:9` });
    await save(path('lib/other.h'), gain('5.5'));
    await expectShown(page, '5.5');
    expect(await isSamePage()).toBe(true);
  });

  test.each([
    ['before', (burnish) => [burnish, glsl()]],
    ['after', (burnish) => [glsl(), burnish]],
  ])('follow the includes of vite-plugin-glsl, from %s it', async (_, among) => {
    const sky = `#include gain.wgsl\n${WGSL.replace('0.25', 'GAIN')}`;
    const { path } = project({ ...FILES, 'sky.wgsl': sky, 'gain.wgsl': 'const GAIN = loudness;' });
    const { url, save } = await serve(path('.'), { plugins: among(pluginOf('vite')({ final: true })) });
    const page = await open(url, {}, FAILED_LOAD);
    expect((await overlayOf(page)).message).toMatch(/'loudness'.*as another plugin left it/);
    await save(path('gain.wgsl'), 'const GAIN = 3.25;');
    await expectShown(page, '6.5');
    await save(path('gain.wgsl'), 'const GAIN = 4.25;');
    await expectShown(page, '8.5');
  });

  test.each([
    ['has an error', { 'lib/gain.glsl': gain('loudness') }, 'lib/gain.glsl:3:9', 'lib/gain.glsl'],
    ['is missing', { 'app/sky.frag': GLSL.replace('lib/', '') }, 'app/sky.frag:2:', 'app/gain.glsl'],
  ])('recover when an include %s from the start', async (_, files, place, include) => {
    const { page, path, save } = await openGlsl(files);
    expect((await overlayOf(page)).file).toContain(path(place));
    await save(path(include), gain('3.5'));
    await expectShown(page, '3.5');
  });
});

test("the server gives out no shader that Vite's own settings withhold", async () => {
  const { path } = project({ 'app/open.wgsl': WGSL, 'app/denied.wgsl': WGSL, 'outside.wgsl': WGSL });
  const fs = { allow: [path('app')], deny: ['denied.wgsl'] };
  const { url } = await serve(path('app'), { plugins: [pluginOf('vite')()], server: { fs } });
  const isGiven = async (name) => (await (await fetch(`${url}@fs${path(name)}?import`)).text()).includes('@fragment');
  expect(await isGiven('app/open.wgsl')).toBe(true);
  expect(await isGiven('app/denied.wgsl')).toBe(false);
  expect(await isGiven('outside.wgsl')).toBe(false);
});
