import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseModule, printModule } from '../../../src/formats/text/index.ts';

const fixture = readFileSync(new URL('version-1.bir', import.meta.url), 'utf8');

test('prints the version 1 fixture as it stands', () => {
  expect(printModule(parseModule(fixture))).toBe(fixture);
});
