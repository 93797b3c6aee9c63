import { writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { report } from '../../src/index.ts';
import { sandbox } from '../cli/sandbox.ts';
import { useBrowser } from '../support/browser.ts';
import { runsOf } from './runs.ts';

const open = useBrowser();

function show(before, after, options?) {
  const path = sandbox().path('report.html');
  writeFileSync(path, report(before, after, { format: 'html' }).output);
  return open(pathToFileURL(path).href, options);
}

const rowsOf = (page) =>
  page.$$eval('#shaders tbody tr', (rows) =>
    rows.map((row) => [...row.cells].map((cell) => cell.textContent).join(' ')),
  );

const BEFORE = `a - FS shader: 100 inst, 2 threads\nb - VS shader: 9 inst, 4 threads\nc - FS shader: 20 inst, 4 threads\nd - FS shader: 0 inst, 4 threads`;
const AFTER = `a - FS shader: 50 inst, 4 threads\nb - VS shader: 10 inst, 4 threads\nc - FS shader: 20 inst, 4 threads\nd - FS shader: 2 inst, 4 threads`;

test('plots each metric, with the helped below the diagonal and left of zero', async () => {
  const page = await show(BEFORE, AFTER);
  expect(await page.getByRole('img').count()).toBe(4);
  const centre = (selector) =>
    page
      .locator(`#metric-0 ${selector}`)
      .first()
      .evaluate((shape) => {
        const { x, y, width, height } = shape.getBBox();
        return { x: x + width / 2, y: y + height / 2, slope: height / width };
      });
  const [diagonal, same, helped] = await Promise.all(['.guide', '.dots.same', '.dots.helped'].map(centre));
  const depth = ({ x, y }) => y - (diagonal.y - (x - diagonal.x) * diagonal.slope);
  expect(Math.abs(depth(same))).toBeLessThan(2);
  expect(depth(helped)).toBeGreaterThan(20);
  expect((await centre('rect.helped')).x).toBeLessThan(diagonal.x);
  expect(await page.locator('#metric-0 rect title').allTextContents()).toEqual([
    '-50% to -45%: 1',
    '10% to 15%: 1',
    '95% to 100%+: 1',
  ]);
});

test('the table is filtered and sorted from the keyboard', async () => {
  const page = await show(BEFORE, AFTER);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const names = async () => (await rowsOf(page)).map((row) => row[0]).join('');
  expect(await rowsOf(page)).toEqual(['d FS 0 2 +2 from 0', 'b VS 9 10 +1 +11.11%', 'a FS 100 50 -50 -50.00%']);
  await press('Tab', 'Enter', 'Tab', 'Tab', 'Tab', 'Space');
  expect(await names()).toBe('dbca');
  await press('Tab', 'Tab', 'Tab', 'Tab', 'Tab', 'Enter');
  expect(await names()).toBe('dbca');
  await press('Enter');
  expect(await names()).toBe('acbd');
  expect(await page.locator('[aria-sort=descending]').allTextContents()).toEqual(['Before']);
  await page.getByLabel('Metric').press('ArrowDown');
  await press('Tab', 'A');
  expect(await rowsOf(page)).toEqual(['a FS 2 4 +2 +100.00%']);
  expect(await page.locator('#shaders .helped').count()).toBe(2);
});

test('follows the colour scheme, and fits a phone', async () => {
  const page = await show(BEFORE, AFTER, { viewport: { width: 375, height: 700 } });
  const redOfBackground = async (colorScheme) => {
    await page.emulateMedia({ colorScheme });
    return page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
  };
  expect(await redOfBackground('light')).toBeGreaterThan(200);
  expect(await redOfBackground('dark')).toBeLessThan(50);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
});

test('names stay text', async () => {
  const name = '</script></pre></option><!--<u>"&amp;';
  const run = (value, only) =>
    [name, name + only].map((file) => ({ file, stage: name, estimatedFor: name, metrics: { [name]: value } }));
  const page = await show(run(1, 'lost'), run(2, 'gained'));
  expect(await rowsOf(page)).toEqual([`${name} ${name} 1 2 +1 +100.00%`]);
  expect(await page.locator('h3, option, #summary a').allTextContents()).toEqual([name, name, name]);
  expect(await page.locator('u').count()).toBe(0);
});

test('100,000 shaders make a small document, and all can be reached', async () => {
  const page = await show(
    ...runsOf(
      'inst',
      Array.from({ length: 100_000 }, (_, index) => [index + 2, index + 1]),
    ),
  );
  expect(await page.locator('*').count()).toBeLessThan(1500);
  await page.getByRole('button', { name: 'Next' }).click();
  expect(await page.locator('#range').textContent()).toBe('101–200 of 100000');
  await page.getByRole('button', { name: 'Relative' }).click();
  expect((await rowsOf(page))[0]).toBe('s0 FS 2 1 -1 -50.00%');
  await page.getByLabel('Name').fill('s54321');
  expect(await rowsOf(page)).toEqual(['s54321 FS 54323 54322 -1 -0.00%']);
});
