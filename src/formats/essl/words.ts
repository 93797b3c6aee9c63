/** The words and operators of GLSL ES, as browsers have them. */
import type { EsslVersion } from '../../ir/essl.ts';
import { typesOf } from './types.ts';

/** Of the binary operators. A higher one binds more tightly. */
export const PRECEDENCE: ReadonlyMap<string, number> = new Map(
  ['||', '^^', '&&', '|', '^', '&', '== !=', '< > <= >=', '<< >>', '+ -', '* / %'].flatMap((operators, index) =>
    operators.split(' ').map((operator) => [operator, index + 1] as const),
  ),
);

const IN_BOTH = `attribute break const continue default discard do else false flat for highp if in inout invariant lowp
  mediump out precision return struct switch true uniform varying while asm cast class double dvec2 dvec3 dvec4 enum extern
  external fixed fvec2 fvec3 fvec4 goto half hvec2 hvec3 hvec4 image1DArrayShadow image1DShadow image2DArrayShadow
  image2DShadow inline input interface long namespace noinline output public sampler1D sampler1DShadow sampler2DRect
  sampler2DRectShadow sampler2DShadow sampler3D sampler3DRect samplerExternalOES short sizeof static superp template this
  typedef union unsigned using volatile`;

const IN_300 = `case centroid layout smooth active atomic_uint coherent common filter noperspective partition patch readonly
  resource restrict sample sampler1DArrayShadow subroutine writeonly`;

const OPAQUE_IN_300 = `image1D image1DArray image2D image2DArray image3D imageBuffer imageCube sampler1D sampler1DArray
  sampler2DMS sampler2DMSArray sampler2DRect samplerBuffer`;

const split = (words: string): string[] => words.split(/\s+/);

const RESERVED = {
  100: new Set([...split(IN_BOTH), 'packed', ...typesOf(100).keys()]),
  300: new Set([
    ...split(`${IN_BOTH} ${IN_300}`),
    ...split(OPAQUE_IN_300).flatMap((name) => [name, `i${name}`, `u${name}`]),
    ...typesOf(300).keys(),
  ]),
};

/** The keywords, the names of types, and the words that are kept for later. */
export function reservedWordsOf(version: EsslVersion): ReadonlySet<string> {
  return RESERVED[version];
}

/** Whether a shader may not declare this name, in that version or else in one of the two. */
export function isReservedName(name: string, version?: EsslVersion): boolean {
  if (/^(gl|_?webgl)_|__/.test(name)) return true;
  return version === undefined ? RESERVED[100].has(name) || RESERVED[300].has(name) : RESERVED[version].has(name);
}
