/** Pages in a real browser: the Chromium that `scripts/chromium.ts` has found or installed, or a Firefox. */
import { type Browser, type BrowserContextOptions, chromium, type LaunchOptions, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';

/**
 * Starts one browser for the file's tests, and gives the function that opens a page in it. A test
 * fails if its page throws, logs an error that is not `expected`, or asks for anything that is not on this machine.
 */
export function useBrowser(
  args: string[] = [],
  firefox?: LaunchOptions,
): (url: string, options?: BrowserContextOptions, expected?: RegExp) => Promise<Page> {
  let browser: Browser | undefined;
  beforeAll(async () => {
    browser = await (firefox === undefined ? startChromium(args) : startFirefox(firefox));
  });
  afterAll(() => browser?.close());

  return async (url, options, expected) => {
    const page = await browser.newPage(options);
    const faults = [];
    page.setDefaultTimeout(100_000);
    page.on('pageerror', (error) => faults.push(error.message));
    page.on(
      'console',
      (message) => message.type() === 'error' && !expected?.test(message.text()) && faults.push(message.text()),
    );
    await page.route(
      ({ hostname }) => !['', '127.0.0.1'].includes(hostname),
      (route) => {
        faults.push(`asked for ${route.request().url()}`);
        return route.abort();
      },
    );
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

function startChromium(args: string[]): Promise<Browser> {
  const executablePath = process.env.CHROMIUM;
  if (executablePath === undefined) throw new Error('install Chromium, or set CHROMIUM to its path');
  return chromium.launch({ executablePath, args: ['--disable-quic', ...args] });
}

/** Mozilla's own build, driven by WebDriver BiDi. A newer Playwright sends it a command that its ESR lacks. */
async function startFirefox(options: LaunchOptions): Promise<Browser> {
  const { firefox } = await import('playwright-for-firefox');
  const firefoxUserPrefs = {
    'webgl.force-enabled': true,
    'dom.webgpu.enabled': true,
    'gfx.webgpu.ignore-blocklist': true,
    // Playwright does not support a page that Back restores frozen, and turns that cache off in Chromium itself.
    'browser.sessionhistory.max_total_viewers': 0,
  };
  // With no display it has neither WebGL nor WebGPU.
  return firefox.launch({ channel: 'moz-firefox', firefoxUserPrefs, headless: false, ...options });
}
