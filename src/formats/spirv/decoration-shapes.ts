import type { Decoration } from '../../ir/decorations.ts';
import { enumerants, type GrammarRow, isEnum, kindAt } from './grammar.ts';

const TABLES = ['Decoration', 'ExecutionMode', 'MemoryAccess', 'LoopControl'];

/** What is wrong with the arguments of a decoration that has one of SPIR-V's names. Passes take them on trust. */
export function faultInDecoration({ kind, args }: Decoration): string | undefined {
  const shapes = TABLES.flatMap((table) => enumerants(table).named(kind) ?? []);
  const fits = (row: GrammarRow): boolean =>
    (row.isVariadic ? args.length >= row.kinds.length - 1 : args.length === row.kinds.length) &&
    args.every((arg, index) => {
      const operand = kindAt(row, index);
      // The IR gives this mode's type as its width.
      const isWidth = kind === 'FPFastMathDefault' && index === 0;
      if (operand === 'id' && !isWidth) return typeof arg === 'object';
      const isNumber = operand === 'word' || isWidth || (isEnum(operand) && enumerants(operand).isMask);
      // Any name will do: drivers have built-ins of their own.
      return isNumber ? typeof arg === 'number' && arg === arg >>> 0 : typeof arg === 'string';
    });
  if (shapes.length === 0 || shapes.some(fits)) return undefined;
  return `@${kind} takes ${shapes[0].kinds.map(describe).join(', ') || 'no arguments'}`;
}

function describe(kind: string): string {
  return kind === 'id' ? 'a value' : kind === 'word' ? 'a whole number' : `a ${kind}`;
}
