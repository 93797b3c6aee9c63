/** The words that the printer and the parser share. */
import { type Dialect, ESSL_DIALECT, WGSL_DIALECT } from '../../ir/dialect.ts';
import type { Func } from '../../ir/module.ts';
import { BOOL, F16, F32, F64, type ImageShape, intType, SAMPLER, type Type, VOID, vectorOf } from '../../ir/types.ts';
import { Flag } from '../../ir/value.ts';

export const HEADER = 'burnish-ir';
export const FORMAT_VERSION = 1;
/** The SPIR-V version of a text that states none. */
export const DEFAULT_VERSION = 0x10500;

export const FLAGS: ReadonlyMap<string, number> = new Map([
  ['!exact', Flag.Exact],
  ['!no_contraction', Flag.NoContraction],
  ['!keep_specials', Flag.KeepSpecials],
  ['!relaxed', Flag.Relaxed],
  ['!nonuniform', Flag.NonUniform],
  ['!pinned', Flag.Pinned],
  ['!volatile', Flag.Volatile],
  ['!coherent', Flag.Coherent],
  ['!nonwritable', Flag.NonWritable],
  ['!lost_writes', Flag.LostWrites],
  ['!flatten', Flag.Flatten],
  ['!dont_flatten', Flag.DontFlatten],
  ['!unroll', Flag.Unroll],
  ['!dont_unroll', Flag.DontUnroll],
]);

export const HINTS: readonly Func['hint'][] = ['inline', 'dont_inline'];

export const PLAIN_IMAGE = { depth: 0, arrayed: false, multisampled: false, sampled: 1, format: 'Unknown' };

/** How an image differs from a plain one, its format aside. */
export const IMAGE_TRAITS: ReadonlyMap<string, readonly [keyof ImageShape, number | boolean]> = new Map([
  ['depth', ['depth', 1]],
  ['maybe_depth', ['depth', 2]],
  ['arrayed', ['arrayed', true]],
  ['multisampled', ['multisampled', true]],
  ['storage', ['sampled', 2]],
  ['maybe_storage', ['sampled', 0]],
]);

/** Of a scalar or a vector. */
export function numericTypeName(type: Type): string {
  if (type.kind === 'vector') return `${numericTypeName(type.scalar)}x${type.lanes}`;
  return type === BOOL ? 'bool' : `${type.kind === 'float' ? 'f' : type.signed ? 's' : 'i'}${type.width}`;
}

const SCALARS = [BOOL, F16, F32, F64, ...[8, 16, 32, 64].flatMap((width) => [intType(width), intType(width, true)])];

/** The type that one word names, such as `f32x4`. */
export function simpleType(word: string): Type | undefined {
  if (word === 'void') return VOID;
  if (word === 'sampler') return SAMPLER;
  const [, name, lanes = '1'] = /^(bool|[fis]\d+)(?:x([2-9]|[1-9]\d{1,3}))?$/.exec(word) ?? [];
  const scalar = SCALARS.find((candidate) => numericTypeName(candidate) === name);
  return scalar && vectorOf(scalar, Number(lanes));
}

const KEYWORDS =
  /^(mat|array|ptr|image|sampled_image|true|false|nan|inf|undef|null|at|as|else|fn|type|struct|interface)$/;

/** A struct, a function or an enumerant of this name has to be quoted. */
export function isReserved(word: string): boolean {
  return KEYWORDS.test(word) || simpleType(word) !== undefined;
}

export function isWord(text: string): boolean {
  return /^[A-Za-z_][\w.]*$/.test(text);
}

/** In the place of a memory model, these name the module's dialect. */
export const DIALECTS: ReadonlyMap<string, Dialect> = new Map([
  ['WGSL', WGSL_DIALECT],
  ['ESSL', ESSL_DIALECT],
]);
