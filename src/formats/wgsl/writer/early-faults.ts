/**
 * What WGSL refuses when it makes a shader or a pipeline, though the same is fine at run time: `x / 0`, `x << 32`,
 * `3e38 * 10`. The optimizer brings such operands together, and an override can be anything.
 */
import { signedValue } from '../../../ir/bits.ts';
import type { Constant } from '../../../ir/constants.ts';
import { NONE } from '../../../ir/decorations.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { Value } from '../../../ir/value.ts';
import { SPELLINGS } from './spellings.ts';

const SAFE = /^([&|^~!]|[<>]=?|[=!]=|min|max|all|any|floor|ceil|trunc|step|sign|transpose)$/;

/** Whether it can be refused if all its operands are const- or override-expressions. */
export function mayFail({ op, type }: Instruction): boolean {
  if (op === Op.U2F || op === Op.S2F) return type.width < 32;
  return op !== Op.FNeg && op !== Op.FAbs && !SAFE.test(SPELLINGS.get(op)?.names[0] ?? '');
}

/** The operands for which it can be refused whatever the others are, if all of them are const- or override-expressions. */
export function earlyFault({ op, type, operands }: Instruction): readonly number[] {
  const spelling = SPELLINGS.get(op);
  const last = operands.length - 1;
  const unless = (indices: number[], isFine: (a: number, b: number) => boolean): readonly number[] => {
    const [firsts, seconds = firsts] = indices.map((index) => numbersOf(operands[index], spelling?.signed));
    return firsts.every((first, lane) => isFine(first, seconds[lane])) ? NONE : indices;
  };
  switch (spelling?.names[0]) {
    case '/':
    case '%':
      return type.scalar.kind === 'int' ? unless([1], (divisor) => Math.abs(divisor) > 0) : NONE;
    case '<<':
    case '>>':
      return unless([1], (count) => count >= 0 && count < 32);
    case 'clamp':
      return unless([1, 2], (low, high) => low <= high);
    case 'smoothstep':
      return unless([0, 1], (low, high) => low < high || low > high);
    case 'extractBits':
    case 'insertBits':
      return unless([last - 1, last], (offset, count) => offset >= 0 && count >= 0 && offset + count <= 32);
    case 'ldexp':
      return unless([1], (exponent) => exponent <= (type.width === 16 ? 16 : 128));
    case 'subgroupShuffle':
    case 'subgroupShuffleXor':
    case 'subgroupShuffleUp':
    case 'subgroupShuffleDown':
      return unless([2], (lane) => lane < 128);
    default:
      return NONE;
  }
}

/** NaN for each lane that is not known. */
function numbersOf(value: Value, signed = false): number[] {
  if (value.op !== Op.Constant) return new Array<number>(value.type.lanes).fill(Number.NaN);
  const { type, parts, bits, number } = value as Constant;
  if (type.kind === 'vector') return parts.flatMap((part) => numbersOf(part, signed));
  return [signed && type.kind === 'int' ? Number(signedValue(bits, type.width)) : number];
}
