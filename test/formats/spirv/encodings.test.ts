import { expect, test } from 'vitest';
import { coreEncoding } from '../../../src/formats/spirv/encodings.ts';
import { instructions } from '../../../src/formats/spirv/grammar.ts';

test('each encoding has a result just where the grammar gives one', () => {
  const encodings = Array.from({ length: 0x10000 }, (_, opcode) => coreEncoding(opcode) ?? []).flat();
  const wrong = encodings.filter(
    ({ opcode, hasResult }) => hasResult !== (instructions().withValue(opcode)?.kinds[0] === 'type'),
  );
  expect(encodings.length).toBeGreaterThan(100);
  expect(wrong.map(({ op }) => op.name)).toEqual([]);
});
