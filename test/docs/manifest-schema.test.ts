/** Keeps the published JSON schema true. `npm run docs` rewrites it. */
import { toJsonSchema } from '@valibot/to-json-schema';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { DEFINITIONS, MANIFEST } from '../../src/cli/build/schema.ts';
import fixture from '../fixtures/manifests/version-1.json' with { type: 'json' };

const schema = toJsonSchema(MANIFEST, { definitions: DEFINITIONS });

test("the manifest's schema is up to date", async () => {
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot('../../schema/manifest.schema.json');
});

test('a validator takes the fixture by it, and not a slip', () => {
  const validate = new Ajv({ allowUnionTypes: true }).compile(schema);
  expect(validate(fixture), JSON.stringify(validate.errors)).toBe(true);
  for (const slip of [
    { sorce: 'a' },
    { source: 'a', matrix: { A: [] } },
    { source: 'a', matrix: { A: { values: [1] } } },
  ])
    expect(validate({ version: 1, shaders: [slip] })).toBe(false);
});
