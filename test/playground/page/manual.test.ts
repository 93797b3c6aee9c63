import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { LONG } from '../../support/long.ts';
import { PHONE, SITE, shows, useSite } from './site.ts';

const visit = useSite();

test('the licences of the page and of its workers are beside it', () => {
  const sections = readFileSync('out/playground/licenses.md', 'utf8').split(/^## /m);
  const termsOf = (name) => sections.find((section) => section.split(/\s/)[0] === name);
  for (const name of ['Burnish', 'preact', 'diff', '@petamoriken/float16'])
    expect(termsOf(name)).toContain('Copyright');
  expect(termsOf('@webgpu/glslang')).toContain('LICENSE.txt');
});

test('every link, anchor and picture of the site is there, in a subfolder', async () => {
  const { page, menu } = await visit();
  await menu('Pipeline').selectOption('Pass list');
  const { pages, broken } = await page.evaluate(async () => {
    const linksIn = (root, base) =>
      [...root.querySelectorAll('[href], [src]')]
        .map((element) => new URL(element.getAttribute('href') ?? element.getAttribute('src'), base))
        .filter(({ origin }) => origin === location.origin);
    const links = linksIn(document, location.href);
    const documents = new Map();
    const faults = [];
    for (const { href, pathname, hash } of links) {
      if (!documents.has(pathname)) {
        const response = await fetch(pathname);
        if (!response.ok) faults.push(href);
        const text = pathname.endsWith('.html') ? await response.text() : '';
        documents.set(pathname, new DOMParser().parseFromString(text, 'text/html'));
        links.push(...linksIn(documents.get(pathname), href));
      }
      if (hash !== '' && !documents.get(pathname).getElementById(decodeURIComponent(hash.slice(1)))) faults.push(href);
    }
    return { pages: [...documents.keys()], broken: faults };
  });
  expect(broken).toEqual([]);
  const written = readdirSync('docs').filter((name) => name.endsWith('.md'));
  const addressOf = (name) => new URL(`manual/${name.replace('.md', '.html')}`, SITE).pathname;
  expect(pages).toEqual(expect.arrayContaining(written.map(addressOf)));
});

test('the manual has its pages in the README’s order, and fits a phone', LONG, async () => {
  const { page } = await visit(PHONE);
  await page.getByRole('link', { name: 'Manual' }).click();
  await shows(page.locator('h1'), 'Burnish');
  const table = readFileSync('README.md', 'utf8').split('## Manual')[1];
  const titles = [...table.matchAll(/\[(.*?)\]\(.*?\.md\)/g)].map(([, title]) => title.replaceAll('`', ''));
  const contents = page.getByRole('navigation');
  expect(await contents.getByRole('link').allTextContents()).toEqual(['Overview', ...titles]);
  await contents.getByRole('link', { name: 'Command line' }).click();
  await shows(page.locator('h1'), 'Command line');
  await shows(contents.locator('[aria-current]'), 'Command line');
  expect(await page.locator('main table').count()).toBeGreaterThan(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
});
