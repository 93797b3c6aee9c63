import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { EXAMPLES } from '../../playground/examples/index.ts';
import { optimizeJob } from '../../playground/workers/jobs.ts';
import { optimize, statistics } from '../../src/index.ts';
import { LONG } from '../support/long.ts';
import { eventually, shows, useSite } from './site.ts';

const visit = useSite();

const [{ session: FIRST }] = EXAMPLES;
const SPIRV = readFileSync('examples/lighting.frag.spv');
const GLSL = readFileSync('examples/lighting.frag', 'utf8');

const scaling = (factor) =>
  `@fragment\nfn main(@location(0) x: f32) -> @location(0) f32 {\n  return x * (${factor});\n}\n`;

test('the licences of the page and of its workers are beside it', () => {
  const sections = readFileSync('out/playground/licenses.md', 'utf8').split(/^## /m);
  const termsOf = (name) => sections.find((section) => section.split(/\s/)[0] === name);
  for (const name of ['Burnish', 'preact', 'diff', '@petamoriken/float16'])
    expect(termsOf(name)).toContain('Copyright');
  expect(termsOf('@webgpu/glslang')).toContain('LICENSE.txt');
});

describe('input', () => {
  test('shows the output as you type, and loads glslang only for GLSL', async () => {
    const { page, requests, output, summary, menu, type } = await visit();
    await type(scaling('2.0 + 3.0'));
    await shows(output, 'x * 5.0');
    await page.keyboard.press('ArrowUp');
    await page.keyboard.press('ArrowUp');
    await page.keyboard.type('return x * 7.0; //');
    await shows(output, 'x * 7.0');
    await shows(summary, 'Verified same');
    expect(requests.join()).toContain('optimizer.worker');
    expect(requests.join()).not.toContain('glslang');

    await type('#version 450\nlayout(location = 0) in vec4 p;\nvoid main() { gl_Position = p; }');
    await shows(output, 'entry Vertex');
    expect(requests.join()).toContain('glslang');
    expect(await menu('Language').inputValue()).toBe('vert');
    await menu('Language').selectOption('GLSL fragment');
    await shows(page.locator('.problem'), /Line 3.*gl_Position/s);
  });

  test('takes dropped SPIR-V, and lets it be edited as IR', async () => {
    const { page, source, output, panel, button, download } = await visit();
    const dataTransfer = await page.evaluateHandle(
      (bytes) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([Uint8Array.from(bytes)], 'Lighting.SPV'));
        return transfer;
      },
      [...SPIRV],
    );
    await source.dispatchEvent('dragover', { dataTransfer });
    await page.getByText('Drop a WGSL').waitFor();
    await source.dispatchEvent('drop', { dataTransfer });
    await shows(source, 'entry Fragment');
    await shows(output, 'entry Fragment');
    expect(await download()).toEqual({ name: 'Lighting.opt.spv', content: Buffer.from(optimize(SPIRV).output) });

    await button('Edit as IR').click();
    await shows(panel, 'Burnish IR');
    await source.press('ControlOrMeta+Home');
    await page.keyboard.type('?');
    await shows(page.locator('.problem'), 'Line 1');
  });

  test('opens a picked file, or says why not', async () => {
    const { page, output, menu, pick } = await visit();
    await pick('sky.FRAG.glsl', `\uFEFF${GLSL.replaceAll('\n', '\r\n')}`);
    await shows(output, 'entry Fragment');
    await shows(page.locator('.source header'), 'sky.frag');
    await pick('notes.txt', Buffer.from(`\uFEFF${scaling('9.0')}`, 'utf16le'));
    await shows(output, 'x * 9.0');

    await pick('photo.png', [137, 80, 0, 0]);
    await shows(page.locator('.notice'), 'Cannot open photo.png: it is neither text nor SPIR-V.');
    await pick('fur.geom', GLSL);
    await shows(page.locator('.notice'), 'compile it to SPIR-V first');
    expect(await menu('Language').inputValue()).toBe('wgsl');
    await pick('cut.spv', SPIRV.subarray(0, 600));
    await shows(page.locator('.problem'), /^Word \d+/);
  });

  test('marks an error at its line, and offers nothing as the result of that text', async () => {
    const { page, summary, button, type, output } = await visit();
    await type(scaling('missing'));
    await shows(page.locator('.problem'), /Line 3.*missing/s);
    await shows(page.locator('.cm-lintRange-error'), /^missing$/);
    await shows(summary.getByRole('status'), /^Error/);
    expect(await button('Download').isDisabled()).toBe(true);

    await button('Line 3').click();
    await page.keyboard.type('4.0); //');
    await shows(output, 'x * 4.0');
    await page.locator('.cm-lintRange-error').waitFor({ state: 'detached' });
    expect(await page.locator('.problem').count()).toBe(0);
  });

  test('opens each example at its pass', async () => {
    const { page, menu, settled } = await visit();
    for (const [index, { session }] of EXAMPLES.entries()) {
      await menu('Example').selectOption({ index });
      await settled();
      await shows(page.locator('.passes h2'), session.focus.pass);
    }
  });
});

describe('results', () => {
  test('each setting changes what is downloaded', async () => {
    const { page, passList, menu, download } = await visit();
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
    await passList.fill('inlin');
    await shows(page.locator('.problem'), /inlin.*inline/);
    await passList.fill('inline');
    await expectDownload('tonemap.opt.spv', { floatMode: 'exact', passes: 'inline', to: 'spirv' });
    await menu('Target').selectOption('VideoCore VI');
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

  test('gives statistics, and calls those of a target estimates', async () => {
    const { tab, panel, menu } = await visit();
    const { content } = FIRST.source;
    const count = (input, options) => statistics(input, options).shaders[0].metrics.instructions;
    await tab('Statistics').click();
    const [before, after] = [content, optimize(content).output].map((text) => count(text, { optimize: false }));
    await shows(panel, `instructions\t${before}\t${after}\t−`);
    expect(await panel.innerText()).not.toMatch(/estimate/i);
    await menu('Target').selectOption('radv');
    await shows(panel, 'Estimates for AMD RDNA 2');
    await shows(panel, `instructions\t${count(content, { target: 'radv' })}\n`);
  });

  test('gives each verdict as it is', async () => {
    const { summary, panel, passList, menu, button, type } = await visit();
    await button('Verified same').click();
    await shows(panel, /same on \d+ inputs, which reached \d+ of \d+ regions.*not proof/s);

    await type(scaling('2.0').replace('return', 'if (((u32(x) & 7) * (u32(x) & 7)) & 3) == 2 { discard; } return'));
    await shows(summary, /Inconclusive: \d of \d regions \(\d+%\)/);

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

describe('the worker', LONG, () => {
  test('a stuck run holds up neither typing nor the next run, and can be stopped', async () => {
    const { page, source, output, summary, button, type } = await visit();
    await shows(summary, 'Verified same');
    const [stuck] = page.workers();
    await stuck.evaluate('self.postMessage = () => { for (;;); }; 0');
    await type(scaling('2.0'));
    await button('Stop').waitFor();
    await type(scaling('3.0'));
    await shows(source, '(3.0)');
    await shows(output, 'x * 3.0');
    await eventually(() => page.workers().includes(stuck)).toBe(false);

    await page.workers().at(-1).evaluate('self.postMessage = () => {}; 0');
    await type(scaling('4.0'));
    await button('Stop').click();
    await shows(summary, 'Stopped');
    await button('Run again').click();
    await shows(output, 'x * 4.0');
  });

  test('the late result of an older text is never shown', async () => {
    const { page, output, type } = await visit();
    const [worker] = page.workers();
    // The worker keeps its next answer back until the page says that the text has changed again.
    await worker.evaluate(() => {
      const send = postMessage;
      self.postMessage = (answer) => {
        self.postMessage = send;
        self.held = new BroadcastChannel('edited');
        self.held.onmessage = () => send(answer);
      };
    });
    const seen = await output.evaluateHandle((element) => {
      const texts = [];
      const changes = { childList: true, characterData: true, subtree: true };
      new MutationObserver(() => texts.push(element.textContent)).observe(element, changes);
      return texts;
    });
    await type(scaling('2.0'));
    await eventually(() => worker.evaluate(() => 'held' in self)).toBe(true);
    await type(scaling('3.0'));
    await page.evaluate(() => new BroadcastChannel('edited').postMessage(''));
    await shows(output, 'x * 3.0');
    expect(new Set((await seen.jsonValue()).join().match(/x \* \d/g))).toEqual(new Set(['x * 3']));
  });
});

describe('links', () => {
  test('a link brings back the shader as text, the settings and the pass', async () => {
    const markup = '<img src=x onerror=alert(1)>';
    const site = await visit({ permissions: ['clipboard-read', 'clipboard-write'] });
    await site.pick(`${markup}.wgsl`, `// </script>${markup}\n${FIRST.source.content}`);
    await shows(site.source, markup);
    await site.menu('Float mode').selectOption('Fast');
    await site.settled();
    await site.button('Previous pass').click();
    await site.button('Share').click();
    await shows(site.page.locator('.notice'), 'Link copied');
    const link = await site.page.evaluate(() => navigator.clipboard.readText());
    expect(link).toBe(site.page.url());

    const { page, source, menu } = await visit({ fragment: new URL(link).hash });
    await shows(source, `// </script>${markup}`);
    await shows(page.locator('.source header'), markup);
    expect(await page.locator('main img').count()).toBe(0);
    expect(await menu('Float mode').inputValue()).toBe('fast');
    await shows(page.locator('.passes header'), await site.page.locator('.passes header').innerText());

    await source.press('a');
    await page.waitForURL((url) => url.hash === '');
    await page.goto(link.slice(0, -20));
    await shows(page.locator('.notice'), 'This link is damaged');
    await shows(source, markup);
  });

  test('a damaged link says so, over a page that works', async () => {
    const { page, summary, button } = await visit({ fragment: '#1.eJyrVg' });
    await shows(page.locator('.notice'), 'This link is damaged');
    await shows(summary, 'Verified same');
    await button('Dismiss').click();
    await page.locator('.notice').waitFor({ state: 'detached' });
  });
});

describe('access', LONG, () => {
  test('Tab goes through every control, each named and visibly focused', async () => {
    const { page, summary, tab, panel } = await visit();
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
    const stops = `Example, Pipeline, Target, Float mode, Format, Open, Share, Verified same, Language, Shader source,
      Pass, Whole IR, Previous pass, Next pass, IR of the pass, Output, Download, Optimized shader`;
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

  test('follows light and dark, with text that can be read in both', async () => {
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
    const { page, menu, settled } = await visit({ viewport: { width: 320, height: 640 }, hasTouch: true });
    await page.getByRole('slider').tap({ position: { x: 2, y: 60 } });
    await shows(page.locator('.passes h2'), 'input');
    await menu('Pipeline').selectOption('Pass list');
    await settled();
    for (const width of [320, 390, 760, 1200]) {
      await page.setViewportSize({ width, height: 640 });
      const outside = await page.$$eval('.pane, .plot, button, select, input:not([hidden])', (all) =>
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
