import type { Decoration } from '../../ir/decorations.ts';
import { bareKind, enumerants, isEnum } from './grammar.ts';

const TABLES = ['Decoration', 'ExecutionMode', 'MemoryAccess', 'LoopControl'];

/** What is wrong with the arguments of a decoration that has one of SPIR-V's names. Passes take them on trust. */
export function faultInDecoration({ kind, args }: Decoration): string | undefined {
  const shapes = TABLES.flatMap((table) => enumerants(table).named(kind) ?? []);
  const fits = (operands: readonly string[]): boolean =>
    (operands.at(-1)?.endsWith('*') ? args.length >= operands.length - 1 : args.length === operands.length) &&
    args.every((arg, index) => {
      const operand = bareKind(operands[Math.min(index, operands.length - 1)]);
      // The IR gives this mode's type as its width.
      const isWidth = kind === 'FPFastMathDefault' && index === 0;
      if (operand === 'id' && !isWidth) return typeof arg === 'object';
      const isNumber = operand === 'word' || isWidth || (isEnum(operand) && enumerants(operand).isMask);
      // Any name will do: drivers have built-ins of their own.
      return isNumber ? typeof arg === 'number' && arg === arg >>> 0 : typeof arg === 'string';
    });
  if (shapes.length === 0 || shapes.some(({ operands }) => fits(operands))) return undefined;
  return `@${kind} takes ${shapes[0].operands.map(describe).join(', ') || 'no arguments'}`;
}

function describe(operand: string): string {
  const kind = bareKind(operand);
  return kind === 'id' ? 'a value' : kind === 'word' ? 'a whole number' : `a ${kind}`;
}
