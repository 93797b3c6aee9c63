import type { Value } from './value.ts';

/** A number, a string, the name of an enumerant, or a constant or global. */
export type DecorationArgument = number | string | Value;

/**
 * A fact attached to a type, member, value or entry point. Kinds take SPIR-V's names (`Location`,
 * `BuiltIn`, `LocalSize`), since every input format can be put in those terms. Memory operands
 * (`Aligned`) and loop controls (`MaxIterations`) are decorations of their instruction.
 */
export interface Decoration {
  readonly kind: string;
  readonly args: readonly DecorationArgument[];
}

export interface Decorated {
  readonly decorations: readonly Decoration[];
}

/** The empty list that every absent list shares. Never mutated. Made so that V8 gives it the shape of a list of objects. */
export const NONE = [{}].slice(1) as readonly unknown[] as readonly never[];

export function decoration(kind: string, ...args: DecorationArgument[]): Decoration {
  return { kind, args };
}

export function findDecoration(holder: Decorated, kind: string): Decoration | undefined {
  for (const candidate of holder.decorations) if (candidate.kind === kind) return candidate;
  return undefined;
}

export function hasDecoration(holder: Decorated, kind: string): boolean {
  return findDecoration(holder, kind) !== undefined;
}

/** The argument of a decoration that takes one number, such as `Location` or `Offset`. */
export function decorationNumber(holder: Decorated, kind: string): number | undefined {
  return findDecoration(holder, kind)?.args[0] as number | undefined;
}

export function builtInOf(holder: Decorated): string | undefined {
  return findDecoration(holder, 'BuiltIn')?.args[0] as string | undefined;
}
