/** Pages in a real Chromium, which `scripts/chromium.ts` has found or installed. */
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';

/**
 * Starts one browser for the file's tests, and gives the function that opens a page in it. A test
 * fails if its page throws, logs an error that is not `expected`, or asks for anything that is not on this machine.
 */
export function useBrowser(
  args: string[] = [],
): (url: string, options?: BrowserContextOptions, expected?: RegExp) => Promise<Page> {
  let browser: Browser | undefined;
  beforeAll(async () => {
    const executablePath = process.env.CHROMIUM;
    if (executablePath === undefined) throw new Error('install Chromium, or set CHROMIUM to its path');
    browser = await chromium.launch({ executablePath, args: ['--disable-quic', ...args] });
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
