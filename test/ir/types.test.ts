import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { Instruction } from '../../src/ir/instruction.ts';
import * as Op from '../../src/ir/ops/index.ts';
import { arrayOf, F32, I32 } from '../../src/ir/types.ts';

const newLength = () => new Instruction(Op.SpecConstant, I32, []);

test('an array type with a specialized length is interned', () => {
  const length = newLength();
  const arrays = [arrayOf(F32, length), arrayOf(F32, length, 4), arrayOf(I32, length), arrayOf(F32, newLength())];
  expect(new Set(arrays).size).toBe(4);
  expect(arrayOf(F32, length)).toBe(arrays[0]);
  expect(arrayOf(F32, length, 4)).toBe(arrays[1]);
});

test('such a type does not keep its shader in memory', async () => {
  setFlagsFromString('--expose-gc');
  const length = new WeakRef(arrayOf(F32, newLength()).specLength);
  await setImmediate();
  runInNewContext('gc')();
  expect(length.deref()).toBeUndefined();
});
