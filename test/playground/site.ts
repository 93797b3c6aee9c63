/** The playground as its npm script serves it, and the parts of its page by the names that a user knows them by. */
import { type ChildProcess, spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { useBrowser } from '../support/browser.ts';

/** The build is not told of this path. A test fails if its page asks for anything outside it. */
const BASE = '/some/path/';

export function useSite() {
  const open = useBrowser();
  let server: ChildProcess;
  let url: string;
  beforeAll(async () => {
    // Vitest's own `NODE_ENV` would make a development build.
    const env = { ...process.env, NODE_ENV: undefined, NO_COLOR: '1' };
    const args = ['run', 'playground', '--', '--port', '0', '--base', BASE];
    server = spawn('npm', args, { env, detached: true, stdio: ['ignore', 'pipe', 'inherit'] });
    url = await new Promise((resolve, reject) => {
      server.on('exit', (status) => reject(new Error(`the script ended with status ${status}`)));
      server.stdout.on('data', (text) => /http:\S+/.exec(text)?.map(resolve));
    });
  });
  // npm does not pass a signal on to the server, so their whole group gets it.
  afterAll(() => void process.kill(-server.pid));

  return async ({ fragment = '', ...options } = {}) => {
    const page = await open('about:blank', { viewport: { width: 1440, height: 1000 }, ...options });
    const requests = [];
    page.context().on('request', (request) => requests.push(request.url()));
    onTestFinished(() => expect(requests.filter((other) => !other.startsWith(url))).toEqual([]));
    await page.goto(url + fragment);
    const parts = partsOf(page);
    await parts.settled();
    return { page, requests, ...parts };
  };
}

function partsOf(page) {
  const box = (name) => page.getByRole('textbox', { name });
  const button = (name) => page.getByRole('button', { name });
  const source = box('Shader source');
  return {
    source,
    output: box('Optimized shader'),
    diff: box('IR of the pass'),
    passList: box('Passes'),
    summary: page.getByRole('region', { name: 'Summary' }),
    panel: page.getByRole('tabpanel'),
    button,
    tab: (name) => page.getByRole('tab', { name }),
    menu: (name) => page.getByRole('combobox', { name }),
    async settled() {
      await page.locator('.headline[aria-busy=false]').waitFor();
      await page.locator('.passes[aria-busy=false]').waitFor();
    },
    async type(text) {
      await source.press('ControlOrMeta+a');
      await page.keyboard.insertText(text);
    },
    async pick(name, content) {
      const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button('Open').click()]);
      await chooser.setFiles({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(content) });
    },
    async download() {
      const [file] = await Promise.all([page.waitForEvent('download'), button('Download').click()]);
      return { name: file.suggestedFilename(), content: readFileSync(await file.path()) };
    },
  };
}

export function eventually(read) {
  return expect.poll(read, { timeout: 60_000 });
}

export async function shows(locator, text) {
  await eventually(() => locator.innerText()).toMatch(text);
}
