import fc from 'fast-check';
import { expect, test } from 'vitest';
import { moduleText } from '../../src/plugin/module-text.ts';

const exported = (text) => new Function(text.replace('export default', 'return'))();

test('any text comes back as it was, from one line of ASCII that cannot end a script element', () => {
  const hazards = [
    '`',
    '$',
    '{',
    '\\',
    '"',
    "'",
    '</script>',
    '<!--',
    '<',
    '/',
    '\u2028',
    '\u2029',
    '\r\n',
    '\0',
    '\ud800',
  ];
  const unit = fc.oneof(fc.constantFrom(...hazards), fc.string({ unit: 'binary', maxLength: 2 }));
  fc.assert(
    fc.property(fc.string({ unit }), (shader) => {
      const text = moduleText(shader);
      expect(exported(text)).toBe(shader);
      expect(text).toMatch(/^[ -~]*\n$/);
      expect(text).not.toMatch(/<\/|<!--/);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('bytes become words', () => {
  const words = Uint32Array.of(7, 0x07230203, 0xffffffff, 0);
  expect(exported(moduleText(new Uint8Array(words.buffer, 4, 8)))).toEqual(words.slice(1, 3));
});
