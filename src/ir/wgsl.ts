/**
 * What a module that was read from WGSL says beyond SPIR-V's terms.
 *
 * All else is in SPIR-V's terms, so that every pass and the interpreter take the module as it is.
 *
 * - Structs and arrays are laid out in every address space, and none is a `Block`. `read` and `write` are `NonWritable`
 *   and `NonReadable`. `bgra8unorm` is the format `Unknown`, and `buffer<N>` an array of 8-bit integers.
 * - A private or workgroup variable always has an initializer. A function's variable has a store, of zero if need be.
 * - An override is a `spec_constant`, whose default may be computed from other globals. In a function, an
 *   override-expression is ordinary code.
 * - Each input and output of an entry point is a variable of its own, and every `return` stores all outputs.
 *   `interface` lists them, and then each module-scope variable that the entry point statically uses.
 * - A diagnostic rule has the mildest severity that it had anywhere, since code moves.
 * - `discard` is `demote`. An operation that WGSL defines for all operands is a `_total` or `_sat` op, unless constants
 *   show that the plain one is defined. A pointer argument may be a path, in any address space.
 */
import type { DecorationKind, WgslDecorationKind } from './decorations.ts';
import { Inexpressible } from './error.ts';

/** Kinds of decoration. */
export const Wgsl = {
  /** On a `spec_constant`, with the override's name. */
  Override: 'WgslOverride',
  /** On an override whose `SpecId` is its `@id`. Any other is set by name. */
  Numbered: 'WgslNumbered',
  /** On an override that has no default. */
  Required: 'WgslRequired',
  /** On a member, with its `@align`. */
  Align: 'WgslAlign',
  /** On a member, with its `@size`. */
  Size: 'WgslSize',
  /** On a member or variable that is an atomic, or an array of them at any depth. */
  Atomic: 'WgslAtomic',
  /** On the struct whose one member is the type of a buffer that was not declared as a struct. */
  Wrapper: 'WgslWrapper',
  /** On the variable of a `sampler_comparison`. */
  Comparison: 'WgslComparison',
  /** On the variable of a `texture_external`. */
  External: 'WgslExternal',
  /** On an input or output with `@interpolate(flat, either)`. */
  Either: 'WgslEither',
  /** On an entry point, with the value of its `@subgroup_size`. */
  SubgroupSize: 'WgslSubgroupSize',
  /** On every entry point, with a severity and a rule. */
  Diagnostic: 'WgslDiagnostic',
} as const satisfies Record<string, WgslDecorationKind>;

const KINDS = new Set<DecorationKind>(Object.values(Wgsl));

export function isWgslDecoration(kind: DecorationKind): boolean {
  return KINDS.has(kind);
}

export const MAX_OVERRIDE_ID = 65535;
/** The default that stands for "not set", in an integer or a boolean. In a float it is NaN, which WebGPU cannot set. */
export const UNSET_INTEGER = 0x80000001;

/** The scopes, and the bits of a barrier's semantics, that WGSL has a use for. */
export const Scope = { Device: 1, Workgroup: 2, Subgroup: 3 } as const;
export const Semantics = { AcquireRelease: 0x8, Buffers: 0x40, Workgroup: 0x100, Images: 0x800 } as const;

export function unsupported(feature: string): never {
  throw new Inexpressible(`WGSL cannot express ${feature}`);
}
