import { readFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { fragmentOf, sessionIn } from '../../playground/session/link.ts';

const SESSION = {
  source: { name: 'größe', language: 'frag', content: '#version 450\n// 🌈 </script>\nvoid main() {}\n' },
  settings: { pipeline: 'list', passList: 'cse,dce', target: 'a6xx', floatMode: 'fast', output: 'minified' },
  focus: { pass: 'dce', run: 1 },
};

const pack = (value) => `#1.${deflateSync(JSON.stringify(value)).toString('base64url')}`;
const whole = pack(SESSION);

test('a link of version 1 still opens', async () => {
  expect(await sessionIn(readFileSync(new URL('version-1.link', import.meta.url), 'utf8').trim())).toEqual(SESSION);
});

test.each([SESSION.source, { name: 'a', language: 'spv', content: Uint8Array.of(3, 2, 35, 7, 255, 0) }])(
  'a link carries a $language shader',
  async (source) => {
    const fragment = await fragmentOf({ ...SESSION, source });
    expect(fragment).toMatch(/^#1\.[\w-]+$/);
    expect(await sessionIn(fragment)).toEqual({ ...SESSION, source });
  },
);

test('a link names the format that a choice comes to', async () => {
  const settingsAfter = async (output) =>
    (await sessionIn(await fragmentOf({ ...SESSION, settings: { ...SESSION.settings, output } }))).settings;
  expect(await settingsAfter('smallest')).toMatchObject({ pipeline: '-Os', output: 'minified' });
  expect(await settingsAfter('auto')).toMatchObject({ pipeline: 'list', output: 'auto' });
});

test.each([
  ['cut short', () => whole.slice(0, -8)],
  ['with a letter changed', () => whole.slice(0, 60) + (whole[60] === 'a' ? 'b' : 'a') + whole.slice(61)],
  ['with no version', () => '#section'],
  ['with no settings', () => pack({ source: SESSION.source })],
  ['with an unknown language', () => pack({ ...SESSION, source: { ...SESSION.source, language: 'constructor' } })],
  ['that unpacks to too much', () => pack({ ...SESSION, source: { ...SESSION.source, content: ' '.repeat(2 ** 25) } })],
])('a link %s is damaged', async (_, fragment) => {
  await expect(sessionIn(fragment())).rejects.toThrow('This link is damaged');
});

test('a link of a later version says so', async () => {
  await expect(sessionIn(whole.replace('#1', '#2'))).rejects.toThrow('a newer version');
});
