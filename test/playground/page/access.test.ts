import { describe, expect, test } from 'vitest';
import { LONG } from '../../support/long.ts';
import { CHROMIUM_ONLY, eventually, PHONE, shows, TAP, useSite } from './site.ts';

const visit = useSite();

describe('access', LONG, () => {
  test('Tab goes through every control, each named and visibly focused', async () => {
    const { page, summary, tab, panel } = await visit({ viewport: { width: 1700, height: 1000 } });
    await shows(summary, 'Verified same');
    const rings = () =>
      page.$$eval(
        'body *',
        (all) =>
          all.filter((element) => {
            const [own, after] = [getComputedStyle(element), getComputedStyle(element, '::after')];
            return (own.outlineStyle === 'solid' && own.opacity !== '0') || after.borderTopStyle === 'solid';
          }).length,
      );
    expect(await rings()).toBe(0);
    const stops = `Example, Pipeline, Target, Float mode, Format, Manual, Open, Share, Verified same, Recent, Language, Shader source,
      Pass, Whole IR, Previous pass, Next pass, IR of the pass, Output, Copy, Download, Optimized shader`;
    for (const name of stops.split(/,\s+/)) {
      await page.keyboard.press('Tab');
      expect(await page.locator(':focus').ariaSnapshot()).toMatch(new RegExp(`^- '?\\w+ "${name}`));
      await eventually(rings).toBe(1);
    }

    const slider = page.getByRole('slider');
    await slider.press('Home');
    await slider.press('ArrowRight');
    await shows(page.locator('.passes h2'), 'inline');
    expect(await slider.getAttribute('aria-valuetext')).toMatch(/^inline, \d+ instructions$/);
    await tab('Output').press('ArrowLeft');
    await shows(panel, 'not proof');
    await shows(page.locator(':focus'), 'Verification');
  });

  test('follows light and dark, with text that can be read in both', CHROMIUM_ONLY, async () => {
    const { page } = await visit();
    const luminances = async (selector, property) => {
      const colours = await page.$$eval(
        selector,
        (all, name) => all.map((one) => getComputedStyle(one)[name]),
        property,
      );
      return colours.map((colour) => {
        const [r, g, b] = colour.match(/\d+/g).map((level) => ((level / 255 + 0.055) / 1.055) ** 2.4);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
      });
    };
    for (const colorScheme of ['light', 'dark']) {
      await page.emulateMedia({ colorScheme });
      const [ground] = await luminances('.pane', 'backgroundColor');
      expect(ground > 0.5).toBe(colorScheme === 'light');
      const inks = await luminances('.cm-line, .cm-line span, .caption, h2, label, select', 'color');
      expect(inks.length).toBeGreaterThan(100);
      expect(Math.min(...inks.map((ink) => Math.max(ink / ground, ground / ink)))).toBeGreaterThan(4.5);
    }
  });

  test('fits a phone, and each wider layout', async () => {
    const { page, menu, settled } = await visit(PHONE);
    await page.getByRole('slider')[TAP]({ position: { x: 2, y: 60 } });
    await shows(page.locator('.passes h2'), 'input');
    await menu('Pipeline').selectOption('Pass list');
    await settled();
    for (const width of [320, 390, 760, 1200]) {
      await page.setViewportSize({ width, height: 640 });
      const outside = await page.$$eval('.pane, .plot, a, button:not(dialog *), select, input:not([hidden])', (all) =>
        all
          .filter((element) => {
            const { left, right } = element.getBoundingClientRect();
            const frame = element.parentElement.closest('.pane, body').getBoundingClientRect();
            return left < frame.left || right <= left || right > frame.right;
          })
          .map((element) => element.outerHTML.slice(0, 80)),
      );
      expect(outside, `at ${width}`).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    }
  });
});

describe('on a phone', LONG, () => {
  const isOnScreen = (locator) =>
    locator.evaluate((element) => {
      const { top, bottom, left, right } = element.getBoundingClientRect();
      return top >= 0 && left >= 0 && bottom <= innerHeight && right <= innerWidth;
    });

  test('a wrong pass list is explained at its field, with the names and the manual', async () => {
    const { page, passList, summary, menu, button } = await visit(PHONE);
    const problem = page.locator('.problem');
    await menu('Pipeline').selectOption('Pass list');
    await passList.fill('cse,inlin');
    await shows(problem, "unknown pass 'inlin'");
    expect(await passList.getAttribute('aria-invalid')).toBe('true');
    expect([await isOnScreen(passList), await isOnScreen(problem)]).toEqual([true, true]);
    await button('inline')[TAP]();
    await problem.waitFor({ state: 'detached' });
    await menu('Add a pass').selectOption('dce');
    expect([await passList.inputValue(), await menu('Add a pass').inputValue()]).toEqual(['cse,inline,dce', '']);
    await shows(summary, 'Verified same');

    await passList.fill('loop(cse');
    await shows(page.locator('.pass-list .problem'), "expected ',' or ')'");
    await page.getByRole('link', { name: 'How to write a list' })[TAP]();
    await shows(page.locator(':target'), 'Pass lists');
  });

  test('tapping the verdict shows it', async () => {
    const { page, button } = await visit(PHONE);
    await button('Verified same')[TAP]();
    await eventually(() => isOnScreen(page.locator('.verdict'))).toBe(true);
  });

  test('the first and the last figure of a crowded chart are whole', async () => {
    const { page, summary, menu } = await visit(PHONE);
    await menu('Target').selectOption('a6xx');
    await shows(summary, 'lowered for');
    const chart = await page.locator('.chart').boundingBox();
    for (const step of [page.locator('.step').first(), page.locator('.step').last()]) {
      const label = await step.locator('.size').evaluate((size) => {
        size.textContent = '12,345';
        return size.getBoundingClientRect().toJSON();
      });
      expect(label.width).toBeGreaterThan((await step.boundingBox()).width);
      expect([label.left >= chart.x, label.right <= chart.x + chart.width]).toEqual([true, true]);
    }
  });
});
