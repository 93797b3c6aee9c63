import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { fragmentOf } from '../../../playground/session/link.ts';
import { LONG } from '../../support/long.ts';
import { CLIPBOARD, eventually, FIRST, partsOf, SITE, SPIRV, scaling, shows, useSite } from './site.ts';

const visit = useSite();

const linkTo = (content) => fragmentOf({ ...FIRST, source: { name: 'shared', language: 'wgsl', content } });
const fixture = (name) => readFileSync(new URL(`../${name}`, import.meta.url), 'utf8');

/** The names and excerpts that Recent lists. */
async function recent({ page, button }) {
  await button('Recent').click();
  await page.getByRole('dialog').waitFor();
  const drafts = await page.locator('.draft code').allTextContents();
  await button('Close').click();
  return drafts;
}

describe('work', () => {
  test('the shader and the settings outlast a reload, and leaving the page', async () => {
    const { page, source, menu, type, reload } = await visit();
    await type(scaling('2.0'));
    await menu('Float mode').selectOption('Fast');
    const toPlayground = page.getByRole('link', { name: 'Playground', exact: true });
    // Playwright's own way waits for a load, which a page that was kept frozen does not have.
    const go = (steps) => page.evaluate((count) => void setTimeout(() => history.go(count)), steps);
    for (const travel of [
      reload,
      () => page.goto(`${SITE}manual/index.html`).then(() => toPlayground.click()),
      async () => {
        await go(-1);
        await toPlayground.waitFor();
        await go(1);
      },
    ]) {
      await travel();
      await shows(source, '(2.0)');
      expect(await menu('Float mode').inputValue()).toBe('fast');
    }
  });

  test('a shared shader that was changed outlasts a reload', LONG, async () => {
    const { source, menu, reload } = await visit({ fragment: await linkTo(scaling('3.0')) });
    await menu('Pipeline').selectOption('-Os');
    await reload();
    await shows(source, '(3.0)');
    expect(await menu('Pipeline').inputValue()).toBe('-Os');
  });

  test('what a file, a link, an example or a paste replaced can be brought back', LONG, async () => {
    const site = await visit();
    const { page, source, fileName, notice, menu, button, type, pick } = site;
    await type(scaling('2.0'));
    await menu('Float mode').selectOption('Exact');
    for (const [replace, sign] of [
      [() => pick('lit.spv', SPIRV), 'entry Fragment'],
      [async () => page.goto(SITE + (await linkTo(scaling('3.0')))), '(3.0)'],
      [() => menu('Example').selectOption({ index: 1 }), 'Material'],
      [() => type(scaling('4.0')), '(4.0)'],
    ]) {
      await replace();
      await shows(source, sign);
      await shows(notice, 'Replaced shader.wgsl');
      await button('Bring it back').click();
      await shows(source, '(2.0)');
      expect(await menu('Float mode').inputValue()).toBe('exact');
      await page.goBack();
      await shows(source, sign);
      await page.goBack();
      await shows(source, '(2.0)');
    }

    await site.reload();
    const bytes = `${SPIRV.length.toLocaleString('en')} bytes`;
    expect((await recent(site)).sort()).toEqual([bytes, scaling('2.0'), scaling('3.0'), scaling('4.0')]);
    await button('Recent').click();
    await page.getByRole('listitem').filter({ hasText: '(4.0)' }).getByRole('button', { name: 'Delete' }).click();
    await page.getByText('(4.0)').waitFor({ state: 'detached' });
    await button('lit.spv').click();
    await shows(fileName, 'lit.spv');
    await shows(source, 'entry Fragment');
  });

  test.each([
    ['a new tab', 'noopener'],
    ['a tab that copies the first one’s storage', ''],
  ])('%s starts from the last shader, and harms no other', LONG, async (_, features) => {
    const first = await visit();
    await first.type(scaling('2.0'));
    await eventually(() => recent(first)).toHaveLength(1);
    const [tab] = await Promise.all([
      first.page.context().waitForEvent('page'),
      first.page.evaluate((how) => void open(location.href, '_blank', how), features),
    ]);
    const second = partsOf(tab);
    await shows(second.source, '(2.0)');
    const tabs = Object.entries({ a: first, b: second });
    for (const [letter, { source }] of [...tabs, ...tabs]) await source.press(letter);
    for (const [letter, { source, reload }] of tabs) {
      await reload();
      await shows(source, letter + letter);
      await source.press(letter);
    }
    await eventually(() => recent(first)).toEqual([expect.stringContaining('bbb'), expect.stringContaining('aa')]);
  });

  test('a tab that was duplicated on another page harms no other', LONG, async () => {
    const first = await visit();
    await first.type(scaling('2.0'));
    await eventually(first.mayLeave).toBe(true);
    await first.page.goto(`${SITE}manual/index.html`);
    const [tab] = await Promise.all([
      first.page.context().waitForEvent('page'),
      first.page.evaluate(() => void open(location.href)),
    ]);
    const tabs = Object.entries({ q: first, z: partsOf(tab) });
    for (const [, { page, source }] of tabs) {
      await page.getByRole('link', { name: 'Playground', exact: true }).click();
      await shows(source, '(2.0)');
    }
    for (const [letter, { source, mayLeave }] of tabs) {
      await source.press(letter);
      await eventually(mayLeave).toBe(true);
    }
    for (const [letter, { source, reload }] of tabs) {
      await reload();
      await shows(source, letter);
    }
  });

  test('a draft of version 1 still opens, and one of a later version is left alone', LONG, async () => {
    const { page, source, output, fileName, menu, passList } = await visit();
    const draft = JSON.parse(fixture('version-1.draft.json'));
    await page.goto(`${SITE}manual/index.html`);
    await page.evaluate(async (value) => {
      const opening = indexedDB.open('burnish-playground');
      await new Promise((resolve) => opening.addEventListener('success', resolve));
      const transaction = opening.result.transaction('drafts', 'readwrite');
      transaction.objectStore('drafts').put(value, 'tab/old');
      transaction.objectStore('drafts').put({ version: 2, savedAt: value.savedAt + 1 }, 'tab/new');
      await new Promise((resolve) => transaction.addEventListener('complete', resolve));
    }, draft);
    await page.goto(SITE);
    await shows(source, '🌈 </script>');
    await shows(fileName, 'größe.frag');
    await shows(output, 'gl_FragColor=vec4(.75)');
    await shows(page.locator('.passes h2'), 'input');
    expect(await menu('Float mode').inputValue()).toBe('fast');
    await menu('Format').selectOption('auto');
    expect(await passList.inputValue()).toBe('cse,dce');
  });

  test.each([
    ['full', 'IDBObjectStore.prototype.put'],
    ['blocked', 'IDBFactory.prototype.open'],
  ])(
    'with storage that is %s, the page says so, holds the work, and asks before leaving',
    LONG,
    async (why, method) => {
      const site = await visit();
      const { page, source, notice, output, menu, type, reload, mayLeave } = site;
      await page.addInitScript(`${method} = () => { throw new DOMException('${why}'); };`);
      await reload();
      await type(scaling('2.0'));
      await shows(notice, `does not keep your work (${why})`);
      await shows(output, 'x');
      await menu('Example').selectOption({ index: 1 });
      await shows(source, 'Material');
      expect(await mayLeave()).toBe(false);
      expect(await recent(site)).toEqual([scaling('2.0')]);
      await page.goBack();
      await shows(source, '(2.0)');
    },
  );
});

describe('links', () => {
  test('a link brings back the shader as text, the settings and the pass', async () => {
    const markup = '<img src=x onerror=alert(1)>';
    const site = await visit(CLIPBOARD);
    await site.pick(`${markup}.wgsl`, `// </script>${markup}\n${FIRST.source.content}`);
    await shows(site.source, markup);
    await site.menu('Float mode').selectOption('Fast');
    await site.settled();
    await site.button('Previous pass').click();
    await site.button('Share').click();
    await shows(site.notice, 'Link copied');
    const link = await site.page.evaluate(() => navigator.clipboard.readText());
    expect(link).toBe(site.page.url());

    const { page, source, fileName, notice, menu } = await visit({ fragment: new URL(link).hash });
    await shows(source, `// </script>${markup}`);
    await shows(fileName, markup);
    expect(await page.locator('main img').count()).toBe(0);
    expect(await menu('Float mode').inputValue()).toBe('fast');
    await shows(page.locator('.passes header'), await site.page.locator('.passes header').innerText());

    await source.press('a');
    await page.waitForURL((url) => url.hash === '');
    await page.goto(link.slice(0, -20));
    await shows(notice, 'This link is damaged');
    await shows(source, markup);
  });

  test('a link of version 1 still opens', LONG, async () => {
    const { source, menu } = await visit({ fragment: fixture('version-1.link').trim() });
    await shows(source, '🌈 </script>');
    expect(await menu('Target').inputValue()).toBe('a6xx');
  });

  test('a damaged link says so, over a page that works', async () => {
    const { notice, summary, button } = await visit({ fragment: '#1.eJyrVg' });
    await shows(notice, 'This link is damaged');
    await shows(summary, 'Verified same');
    await button('Dismiss').click();
    await notice.waitFor({ state: 'detached' });
  });
});
