import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { EXAMPLES } from '../../../playground/examples/index.ts';
import { optimize } from '../../../src/index.ts';
import { LONG } from '../../support/long.ts';
import { CLIPBOARD, eventually, SPIRV, scaling, shows, useSite } from './site.ts';

const visit = useSite();

const GLSL = readFileSync('examples/lighting.frag', 'utf8');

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
    const { page, output, fileName, menu, pick } = await visit();
    await pick('sky.FRAG.glsl', `\uFEFF${GLSL.replaceAll('\n', '\r\n')}`);
    await shows(output, 'entry Fragment');
    await shows(fileName, 'sky.frag');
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

describe('pasting', LONG, () => {
  const VERTEX = '#version 450\nlayout(location = 0) in vec4 p;\nvoid main() { gl_Position = p; }';
  const FRAGMENT =
    '#version 450\n// No gl_Position here.\nlayout(location = 0) out vec4 c;\nvoid main() { c = vec4(1); }';
  const WEBGL = 'precision mediump float;\nvarying float x;\nvoid main() { gl_FragColor = vec4(x * (2.0 + 3.0)); }';

  test('the stage follows the text, and the name is not the example’s', async () => {
    const { output, menu, paste, download } = await visit(CLIPBOARD);
    await menu('Example').selectOption('Transform: matrix-products');
    await shows(output, 'entry Vertex');
    await paste(FRAGMENT);
    await shows(output, 'entry Fragment');
    expect((await download()).name).toBe('shader.opt.spv');
    await paste(VERTEX);
    await shows(output, 'entry Vertex');
  });

  test('a chosen format stays, and GLSL with a typo stays GLSL', async () => {
    const { page, output, panel, menu, paste } = await visit(CLIPBOARD);
    await menu('Format').selectOption('wgsl');
    for (const [text, sign] of [
      [VERTEX, '@vertex'],
      [scaling('7.0'), 'x * 7.0'],
      [WEBGL, 'x * 5.0'],
    ]) {
      await paste(text);
      await shows(output, sign);
      await shows(panel, /^WGSL:/);
    }
    for (const typo of [WEBGL.replace('main', 'mian').replace(';', ''), 'vodi main() { float x = 1.0; }']) {
      await paste(typo);
      await page.locator('.source .problem').waitFor();
      expect(await menu('Language').inputValue()).toBe('frag');
      expect(await menu('Format').inputValue()).toBe('wgsl');
    }
  });

  test('WebGL’s GLSL comes out as such', async () => {
    const { summary, output, paste, download } = await visit(CLIPBOARD);
    await paste(WEBGL);
    await shows(output, 'gl_FragColor = vec4(x * 5.0)');
    await shows(summary, 'Verified same');
    const expected = optimize(WEBGL, { file: 'a.frag', final: true }).output;
    expect(await download()).toEqual({ name: 'shader.opt.glsl', content: Buffer.from(expected) });
  });

  test('a paste takes the place of SPIR-V', async () => {
    const { source, output, pick, paste } = await visit(CLIPBOARD);
    await pick('lit.spv', SPIRV);
    await shows(source, 'entry Fragment');
    await paste(scaling('6.0'));
    await shows(output, 'x * 6.0');
  });
});

describe('when glslang does not arrive', LONG, () => {
  const expected = /Failed to load|Loading failed/;
  const CAUSE = /glslang.* could not be loaded.*Check the connection/;

  test('the page says so, and can try again', async () => {
    const { page, output, menu, button } = await visit({ expected });
    await page.route(/glslang/, (route) => route.abort());
    await menu('Example').selectOption('Cel shading: peephole-select');
    await shows(page.locator('.problem'), CAUSE);
    expect(await page.locator('.problem').innerText()).not.toContain('bug');
    await page.unroute(/glslang/);
    await button('Try again').click();
    await shows(output, 'entry Fragment');
  });

  test('WGSL still works offline, and GLSL does once the network is back', async () => {
    const { page, output, summary, menu, type } = await visit({ expected });
    await shows(summary, 'Verified same');
    await page.context().setOffline(true);
    await eventually(() => page.evaluate(() => navigator.onLine)).toBe(false);
    await menu('Example').selectOption('Cel shading: peephole-select');
    await shows(page.locator('.problem'), CAUSE);
    await type(scaling('8.0'));
    await shows(output, 'x * 8.0');
    await type(GLSL);
    await shows(page.locator('.problem'), CAUSE);
    await page.context().setOffline(false);
    await shows(output, 'entry Fragment');
  });
});
