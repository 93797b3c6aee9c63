/** The served playground, and the parts of its page by the names that a user knows them by. */
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, inject, onTestFinished } from 'vitest';
import { EXAMPLES } from '../../../playground/examples/index.ts';
import { useBrowser } from '../../support/browser.ts';

const { FIREFOX } = process.env;
/** Where Firefox saves files. */
const DOWNLOADS = resolve('.tools', `downloads-${process.pid}`);

export const SITE = inject('site');
export const [{ session: FIRST }] = EXAMPLES;
export const SPIRV = readFileSync('examples/lighting.frag.spv');
export const CLIPBOARD = { permissions: ['clipboard-read', 'clipboard-write'] };
export const PHONE = { viewport: { width: 320, height: 640 }, hasTouch: true };

/** For a test that takes WebGPU, or more than WebDriver BiDi offers, such as running code in a worker. */
export const CHROMIUM_ONLY = { skip: FIREFOX !== undefined };

/** Playwright's taps do not reach Firefox. */
export const TAP = FIREFOX === undefined ? 'tap' : 'click';

export const scaling = (factor) =>
  `@fragment\nfn main(@location(0) x: f32) -> @location(0) f32 {\n  return x * (${factor});\n}\n`;

export function useSite(args: string[] = []) {
  const open = useBrowser(
    args,
    FIREFOX === undefined ? undefined : { executablePath: FIREFOX, downloadsPath: DOWNLOADS },
  );
  return async ({ fragment = '', expected = undefined, ...options } = {}) => {
    const page = await open('about:blank', { viewport: { width: 1440, height: 1000 }, ...options }, expected);
    const requests = [];
    page.context().on('request', (request) => requests.push(request.url()));
    onTestFinished(() => expect(requests.filter((other) => !other.startsWith(SITE))).toEqual([]));
    await page.goto(SITE + fragment);
    const parts = partsOf(page);
    await parts.settled();
    return { requests, ...parts };
  };
}

export function partsOf(page) {
  const box = (name) => page.getByRole('textbox', { name });
  const button = (name) => page.getByRole('button', { name });
  const source = box('Shader source');
  const paste = async (text) => {
    await source.press('ControlOrMeta+a');
    await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await page.keyboard.press('ControlOrMeta+v');
  };
  const mayLeave = () => page.evaluate(() => dispatchEvent(new Event('beforeunload', { cancelable: true })));
  return {
    page,
    source,
    fileName: page.locator('.source .detail'),
    notice: page.locator('.notice'),
    output: box('Optimized shader'),
    diff: box('IR of the pass'),
    passList: box('Passes'),
    summary: page.getByRole('region', { name: 'Summary' }),
    panel: page.getByRole('tabpanel'),
    button,
    tab: (name) => page.getByRole('tab', { name }),
    menu: (name) => page.getByRole('combobox', { name }),
    workers: (name) => page.workers().filter((worker) => worker.url().includes(name)),
    async settled() {
      await page.locator('.headline[aria-busy=false]').waitFor();
      await page.locator('.passes[aria-busy=false]').waitFor();
    },
    async type(text) {
      // There, `insertText` leaves a line of the old text.
      if (FIREFOX !== undefined) return paste(text);
      await source.press('ControlOrMeta+a');
      await page.keyboard.insertText(text);
    },
    paste,
    mayLeave,
    /** Until the draft is stored the page asks before leaving, and Playwright would leave all the same. */
    async reload() {
      await eventually(mayLeave).toBe(true);
      await page.reload();
    },
    async pick(name, content) {
      const file = { name, mimeType: 'application/octet-stream', buffer: Buffer.from(content) };
      // There, a test that opens the chooser many times stalls.
      if (FIREFOX !== undefined) return page.locator('[type=file]').setInputFiles(file);
      const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button('Open').click()]);
      await chooser.setFiles(file);
    },
    async download() {
      if (FIREFOX !== undefined) return fileSavedBy(button('Download'));
      const [file] = await Promise.all([page.waitForEvent('download'), button('Download').click()]);
      return { name: file.suggestedFilename(), content: readFileSync(await file.path()) };
    },
  };
}

/** Firefox does not report the download of a blob. */
async function fileSavedBy(button) {
  mkdirSync(DOWNLOADS, { recursive: true });
  await button.click();
  const saved = () =>
    readdirSync(DOWNLOADS).find((name) => !name.endsWith('.part') && statSync(join(DOWNLOADS, name)).size > 0);
  await eventually(saved).toBeDefined();
  const file = { name: saved(), content: readFileSync(join(DOWNLOADS, saved())) };
  rmSync(join(DOWNLOADS, file.name));
  return file;
}

export function eventually(read) {
  return expect.poll(read, { timeout: 60_000 });
}

export async function shows(locator, text) {
  await eventually(() => locator.innerText()).toMatch(text);
}
