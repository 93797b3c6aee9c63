/**
 * How a WebGL shader stands in the IR. The module is in `ESSL_DIALECT`, and has one entry point, `main`.
 *
 * | In the source | In the IR |
 * |---|---|
 * | Attribute, varying, output | An `in` or `out` variable, known by its name. `Location` only if the source gives one |
 * | `flat`, `centroid`, `invariant`, … | `Flat`, `Centroid`, `Invariant`, `NoPerspective`, `Sample`, `Index` |
 * | Loose uniform | A `handle` variable of any type, known by its name. A sampler is a `sampled_image` |
 * | Uniform block | A `ubo` variable of a `Block` struct, or of an array of one. It has a name if the instance does |
 * | Built-in variable | A variable of its own name, such as `gl_FragColor`, with a `BuiltIn` if SPIR-V has one |
 * | Parameter | A value. A pointer to a `function` variable if `out` or `inout`; to the uniform if it holds a sampler |
 *
 * No type has a layout: blocks are `std140`, and a member says only whether it is `RowMajor`.
 *
 * **Precision.** What is `mediump` or `lowp` has `Flag.Relaxed`: operations, variables, params and functions, of integers
 * too. A member has `RelaxedPrecision`. Raising `lowp` to `mediump` costs nothing, so only the interface and the members
 * of structs tell them apart, by `Essl.Precision`. What has no flag is `highp`, unless the shader is `Essl.NoHighp`.
 *
 * **Zeros.** WebGL zeroes what has no initializer, and the reader spells that out: a local has a store, and a global or
 * an output has an initializer. An index out of range stays within its variable, as in WGSL.
 */
import { type Decorated, type DecorationKind, type EsslDecorationKind, findDecoration } from './decorations.ts';
import { Inexpressible } from './error.ts';
import { ALL_FEATURES, Feature, type Features } from './features.ts';
import type { Instruction } from './instruction.ts';
import type { Module } from './module.ts';

export type EsslVersion = 100 | 300;
export type Precision = 'lowp' | 'mediump' | 'highp';

/** Kinds of decoration. */
export const Essl = {
  /** On the entry point, with 100 or 300. */
  Version: 'EsslVersion',
  /** On the entry point, with a name and a behaviour, for each `#extension` in order. */
  Extension: 'EsslExtension',
  /** On the entry point, with the text after `#pragma`, for each that browsers know. */
  Pragma: 'EsslPragma',
  /** On the entry point, with its `num_views`. */
  Views: 'EsslViews',
  /** On the entry point of a 1.00 fragment shader that never says `highp`, and so runs where there is none. */
  NoHighp: 'EsslNoHighp',
  /** On the entry point of a 1.00 shader whose loops or indices are beyond WebGL 1's limits. Its output may be too. */
  Unlimited: 'EsslUnlimited',
  /** On a variable of the interface, or a member, with its `Precision`. Booleans and structs have none. */
  Precision: 'EsslPrecision',
  /** On a variable, with a layout qualifier that SPIR-V has no word for, such as `depth_greater`. */
  Layout: 'EsslLayout',
  /** On a built-in variable that the source declares again, as it may to size `gl_ClipDistance`. */
  Redeclared: 'EsslRedeclared',
} as const satisfies Record<string, EsslDecorationKind>;

const KINDS = new Set<DecorationKind>(Object.values(Essl));

export function isEsslDecoration(kind: DecorationKind): boolean {
  return KINDS.has(kind);
}

export function esslVersionOf({ entryPoints: [entry] }: Module): EsslVersion {
  return entry !== undefined && findDecoration(entry, Essl.Version)?.args[0] === 300 ? 300 : 100;
}

export function precisionOf(declared: Decorated): Precision | undefined {
  return findDecoration(declared, Essl.Precision)?.args[0] as Precision | undefined;
}

const NEVER =
  Feature.BitFields |
  Feature.CompositeSelects |
  Feature.LogicalCopies |
  Feature.VectorLogic |
  Feature.VectorModulo |
  Feature.NonFiniteConstants |
  Feature.UnusualComparisons |
  Feature.BulkLoads;

const NEW_IN_300 =
  Feature.BitOps |
  Feature.Unsigned |
  Feature.IntegerFunctions |
  Feature.IntegerRemainders |
  Feature.Truncation |
  Feature.NonSquareMatrices |
  Feature.ArrayValues;

export function esslFeatures(version: EsslVersion): Features {
  return ALL_FEATURES & ~NEVER & ~(version === 100 ? NEW_IN_300 : 0);
}

export function beyondEssl(what: string): never {
  throw new Inexpressible(`GLSL ES cannot express ${what}`);
}

/** Whether its loops and indices must keep to Appendix A of GLSL ES 1.00, as WebGL demands. */
export function hasWebgl1Limits(module: Module): boolean {
  return esslVersionOf(module) === 100 && findDecoration(module.entryPoints[0], Essl.Unlimited) === undefined;
}

export function isBuiltInVariable({ name }: Instruction): boolean {
  return name?.startsWith('gl_') === true;
}

/** What a vertex shader hands on, or a fragment shader takes, in the order of the names' characters. */
export function varyingsByName(module: Module): Instruction[] {
  const mode = module.entryPoints[0].stage === 'Vertex' ? 'out' : 'in';
  const varyings = module.variables().filter((variable) => variable.type.mode === mode && !isBuiltInVariable(variable));
  return varyings.sort(({ name: a = '' }, { name: b = '' }) => (a < b ? -1 : 1));
}
