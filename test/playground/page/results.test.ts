import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { optimizeJob } from '../../../playground/workers/jobs.ts';
import { optimize, statistics } from '../../../src/index.ts';
import { TARGET_NAMES } from '../../../src/targets/index.ts';
import { describeVerdict } from '../../../src/verify/describe.ts';
import { LONG } from '../../support/long.ts';
import { CLIPBOARD, eventually, FIRST, scaling, shows, useSite } from './site.ts';

const visit = useSite();

describe('results', () => {
  test('each setting changes what is downloaded', async () => {
    const { passList, menu, download } = await visit();
    const expectDownload = async (name, options) =>
      expect(await download()).toEqual({ name, content: Buffer.from(optimize(FIRST.source.content, options).output) });
    await expectDownload('tonemap.opt.wgsl', {});
    await menu('Float mode').selectOption('Exact');
    await expectDownload('tonemap.opt.wgsl', { floatMode: 'exact' });
    await menu('Pipeline').selectOption('-Os');
    await menu('Format').selectOption('Minified WGSL');
    await expectDownload('tonemap.min.wgsl', { floatMode: 'exact', passes: '-Os', minify: true });
    await menu('Format').selectOption('SPIR-V');
    await menu('Pipeline').selectOption('Pass list');
    await passList.fill('inline');
    await expectDownload('tonemap.opt.spv', { floatMode: 'exact', passes: 'inline', to: 'spirv' });
    await menu('Target').selectOption('v3d: VideoCore VI');
    await expectDownload('tonemap.opt.bir', { floatMode: 'exact', target: 'v3d' });
  });

  test('the chart has the size after each pass, and picks the diff to show', async () => {
    const { page, summary, diff, button } = await visit();
    const { steps } = await optimizeJob(FIRST);
    await shows(summary, `${steps[0].size} → ${steps.at(-1).size} IR instructions`);
    expect(await page.locator('.step .size').allTextContents()).toEqual(steps.map(({ size }) => String(size)));
    const heights = await page.$$eval('.kept', (bars) => bars.map((bar) => bar.getBoundingClientRect().height));
    expect(heights.at(-1) / heights[0]).toBeCloseTo(steps.at(-1).size / steps[0].size, 1);

    const cse = steps.findIndex(({ pass }) => pass === 'cse');
    for (const index of [steps.length - 1, 0, cse]) {
      const { x, y } = await page.locator('.step').nth(index).boundingBox();
      await page.mouse.click(x + 4, y + 60);
      await shows(page.locator('.passes .detail'), `${index} of ${steps.length - 1}`);
    }
    await shows(diff, /^- +%\d+ = access %exposure.*^\+ +%x\S* = fmul/ms);
    expect(await diff.innerText()).not.toContain('burnish-ir');
    await page.getByLabel('Whole IR').check();
    await shows(diff, /burnish-ir.*\n- /s);

    await button('Next pass').click();
    await shows(page.locator('.passes h2'), steps[cse + 1].pass);
    await button('Previous pass').click();
    await shows(page.locator('.passes h2'), 'cse');
  });

  test('gives each verdict as it is', async () => {
    const { summary, panel, passList, menu, button, type } = await visit();
    await button('Verified same').click();
    await shows(panel, /same on \d+ inputs, which reached \d+ of \d+ regions.*not proof/s);
    expect(await panel.innerText()).not.toContain('unset');

    const unreached = scaling('2.0').replace(
      'return',
      'if (((u32(x) & 7) * (u32(x) & 7)) & 3) == 2 { discard; } return',
    );
    await type(unreached);
    await shows(summary, /Inconclusive: \d of \d regions \(\d+%\)/);
    await shows(panel, describeVerdict(optimize(unreached, { verify: true }).verdict));

    await type(scaling('2.0'));
    await menu('Pipeline').selectOption('Pass list');
    await passList.fill('clamp-color-outputs');
    await shows(summary, 'Output differs');
    await shows(panel, /The pass clamp-color-outputs changed.*before: .*after: .*on the input/s);

    await type(`@group(0) @binding(0) var<storage, read_write> n: u32;
      @compute @workgroup_size(1) fn main() { loop { n |= 1; if n == 0 { break; } } }`);
    await shows(summary, 'Inconclusive');
    await shows(panel, /not shown to be the same.*inconclusive: \w/s);
  });
});

describe('the output', LONG, () => {
  test('one choice gives the smallest text, which can be copied', async () => {
    const { page, panel, menu, button, download } = await visit(CLIPBOARD);
    const { content } = FIRST.source;
    const smallest = optimize(content, { passes: '-Os', minify: true }).output;
    await menu('Format').selectOption('Smallest text');
    await shows(panel, `Minified WGSL: ${content.length} → ${smallest.length} bytes`);
    const gzipped = /gzipped (\d+) → (\d+)/.exec(await panel.innerText()).slice(1);
    // Builds of zlib differ by a few bytes.
    for (const [index, text] of [content, smallest].entries())
      expect(Math.abs(gzipped[index] - gzipSync(text).length)).toBeLessThan(10);
    await button('Copy').click();
    await button('Copied').waitFor();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(smallest);

    await menu('Example').selectOption('WebGL plasma: inline');
    await menu('Format').selectOption('Smallest text');
    await shows(panel, 'Minified GLSL ES');
    expect((await download()).name).toBe('plasma.min.glsl');
  });
});

describe('statistics', () => {
  const rowsOf = (page, name) =>
    page
      .getByRole('table', { name, exact: true })
      .locator('tbody tr')
      .evaluateAll((rows) => rows.map(({ cells }) => [...cells].map((cell) => cell.textContent.trim())));
  const expectedRows = (before, after) =>
    Object.keys(after).map((name) => [
      name,
      before[name].toLocaleString('en'),
      after[name].toLocaleString('en'),
      before[name] === after[name] ? '' : expect.stringMatching(/\d/),
    ]);

  test('each entry point has its figures, and the file its sizes', async () => {
    const { page, tab, type } = await visit();
    const text = `${scaling('2.0 + 3.0')}@vertex fn place() -> @builtin(position) vec4f { var p = 1f; return vec4f(p); }`;
    const { output } = optimize(text);
    await type(text);
    await tab('Statistics').click();
    const [before, after] = [text, output].map((shader) => statistics(shader, { optimize: false }).shaders);
    for (const [index, { stage, metrics }] of after.entries()) {
      const { bytes, 'code-bytes': codeBytes, ...own } = metrics;
      await eventually(() => rowsOf(page, stage)).toEqual(expectedRows(before[index].metrics, own));
    }
    const [raw, gzipped] = await rowsOf(page, 'file');
    expect([raw.slice(0, 3), gzipped[0]]).toEqual([['bytes', `${text.length}`, `${output.length}`], 'gzipped']);
  });

  test('a target has a before and an after, beside those of all the others', LONG, async () => {
    const { page, tab, panel, menu, pick } = await visit();
    const wgsl = readFileSync('playground/examples/particles.wgsl');
    const estimates = (target) =>
      [undefined, '-O'].map((passes) => statistics(wgsl, { target, passes }).shaders[0].metrics);
    await pick('a.wgsl', wgsl);
    await tab('Statistics').click();
    await menu('Target').selectOption('v3d');
    await shows(panel, 'Estimates for VideoCore VI');
    await eventually(() => rowsOf(page, 'CS')).toEqual(expectedRows(...estimates('v3d')));
    const leading = TARGET_NAMES.map((target) => {
      const [[name, ...figures]] = expectedRows(...estimates(target));
      return [`${target} ${name}`, ...figures];
    });
    await eventually(() => rowsOf(page, 'target')).toEqual(expect.arrayContaining(leading));
    expect(leading.some(([, before, after]) => before !== after)).toBe(true);
    const titles = await menu('Target').locator('option').allTextContents();
    expect(
      titles
        .slice(1)
        .map((title) => title.split(':')[0])
        .sort(),
    ).toEqual(TARGET_NAMES.toSorted());
  });
});

describe('the diff', LONG, () => {
  test('pointing at an instruction lights its source line', async () => {
    const { page, diff, menu } = await visit();
    const lit = page.locator('.line-lit');
    const lineWith = (kind, text) => diff.locator(kind, { hasText: text }).first();
    await lineWith('.line-removed', 'fdiv').hover();
    await shows(lit, 'return x / (1.0 + x);');
    await lineWith('.line-added', 'pow').hover();
    await shows(lit, 'return pow(x, 1.0 / GAMMA);');
    await page.locator('h1').hover();
    await lit.waitFor({ state: 'detached' });

    await menu('Example').selectOption('WebGL plasma: inline');
    await lineWith('.line-removed', '= cos').click();
    await page.locator('h1').hover();
    await page.keyboard.press('ArrowDown');
    await shows(lit, 'return base + swing * cos(');
  });

  test('the whole IR opens at its first change', async () => {
    const { page, diff, menu, passList, type } = await visit();
    const work = Array.from({ length: 150 }, (_, index) => `let v${index + 1} = sin(v${index});`).join('\n');
    await type(scaling('v150 + v150').replace('return', `let v0 = x;\n${work}\nlet unused = cos(x);\nreturn`));
    await menu('Pipeline').selectOption('Pass list');
    await passList.fill('dce');
    await shows(page.locator('.passes h2'), 'dce');
    await page.getByLabel('Whole IR').check();
    const isInView = () =>
      diff.evaluate(({ parentElement: scroller }) => {
        const [line, frame] = [scroller.querySelector('.line-removed'), scroller].map((it) =>
          it?.getBoundingClientRect(),
        );
        return scroller.scrollTop > 1000 && line?.top > frame.top && line.bottom < frame.bottom;
      });
    await eventually(isInView).toBe(true);
  });
});
