/** What a rewrite may assume of float arithmetic. docs/floats.md has the promise of each mode. */
import type { Instruction } from '../ir/instruction.ts';
import type { Module } from '../ir/module.ts';
import type { Type } from '../ir/types.ts';
import { Flag } from '../ir/value.ts';

/** How far float arithmetic may be rewritten. */
export type FloatMode = 'exact' | 'default' | 'relaxed' | 'fast';

/** A zero may come out with either sign. */
export const NoSignedZero = 1 << 0;
/** Anything may come out if an operand or a result is NaN. */
export const NoNaN = 1 << 1;
/** Anything may come out if an operand or a result is infinite. */
export const NoInfinity = 1 << 2;
/** An identity of the real numbers may be used, though it rounds differently. */
export const Reassociate = 1 << 3;
/** A product with a constant zero may be zero, though the other factor is NaN or infinite. */
export const ZeroProduct = 1 << 4;

export const NoSpecials = NoSignedZero | NoNaN | NoInfinity;
/** What `x * 0` → `0` needs. */
export const Vanishing = ZeroProduct | NoSignedZero;
export const RealNumbers = NoSpecials | Reassociate;

/** Whether the mode takes the liberties that Vulkan gives any driver. */
export function isRelaxed(mode: FloatMode): boolean {
  return mode === 'relaxed' || mode === 'fast';
}

/** Whether instructions whose flags, taken together, are `flags` must keep every bit. */
export function isExact(flags: number, mode: FloatMode): boolean {
  return mode === 'exact' || (flags & Flag.Exact) !== 0;
}

/** The freedoms of such instructions. In the default mode, they hold only where `FloatObservers` finds none. */
export function floatFreedom(flags: number, mode: FloatMode): number {
  if (isExact(flags, mode)) return 0;
  if (flags & Flag.KeepSpecials) return isRelaxed(mode) ? Reassociate : 0;
  return isRelaxed(mode) ? RealNumbers | ZeroProduct : NoSignedZero | ZeroProduct;
}

export function mayReassociate(flags: number, mode: FloatMode): boolean {
  return (floatFreedom(flags, mode) & Reassociate) !== 0;
}

/** The union of the widths at which some entry point rounds toward zero or flushes denormals. */
export function controlledFloatWidths(module: Module): number {
  let widths = 0;
  for (const { decorations } of module.entryPoints) {
    for (const { kind, args } of decorations) {
      if (kind === 'RoundingModeRTZ' || kind === 'DenormFlushToZero') widths |= args[0] as number;
    }
  }
  return widths;
}

/** The union of the widths of the floats that it makes or takes first; 0 if it has nothing to do with floats. */
export function floatWidthsOf({ type, operands }: Pick<Instruction, 'type' | 'operands'>): number {
  return floatWidth(type) | (operands.length > 0 ? floatWidth(operands[0].type) : 0);
}

function floatWidth(type: Type): number {
  return type.scalar.kind === 'float' ? type.width : 0;
}
