/** Takes the manual's picture of the built playground. It is set in Inter and JetBrains Mono if they are installed. */
import { chromium } from 'playwright-core';
import { preview } from 'vite';
import { SOFTWARE_GPU, setup } from './chromium.ts';

setup();
const server = await preview({ root: 'playground', preview: { port: 0 } });
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ['--disable-lcd-text', ...SOFTWARE_GPU],
});
try {
  const page = await browser.newPage({ viewport: { width: 1400, height: 920 } });
  await page.goto(server.resolvedUrls?.local[0] as string);
  await page.getByRole('button', { name: 'Verified same' }).waitFor();
  await page.getByRole('img', { name: 'Difference' }).waitFor();
  await page.locator('.line-removed', { hasText: 'fdiv' }).first().hover();
  await page.locator('.line-lit').waitFor();
  await page.screenshot({ path: 'docs/images/playground.png', animations: 'disabled' });
} finally {
  await browser.close();
  await server.close();
}
