import { expect, test } from 'vitest';
import { parseModule, printModule } from '../../../src/formats/text/index.ts';

const TEXT = 'burnish-ir 1 // header\n%v = var private f32\n';

test('a lone CR ends a line, and a no-break space is a space', () => {
  const expected = printModule(parseModule(TEXT));
  expect(printModule(parseModule(TEXT.replaceAll('\n', '\r')))).toBe(expected);
  expect(printModule(parseModule(TEXT.replaceAll(' ', '\u00a0')))).toBe(expected);
});

test('a stray character is shown whole, at its line', () => {
  expect(() => parseModule(`${TEXT.replaceAll('\n', '\r\n')} 🙂`)).toThrow('3:2: unexpected character "🙂"');
});
