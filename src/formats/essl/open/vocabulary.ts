/** The words of both versions, for text that may be of either. */
import type { EsslVersion } from '../../../ir/essl.ts';
import type { Vocabulary } from '../../structured/scope.ts';
import { builtInFunctionNames, isBuiltInFunction } from '../reader/builtin-functions.ts';
import { typesOf } from '../types.ts';
import { isReservedName, reservedWordsOf } from '../words.ts';

export type Stage = 'vert' | 'frag';

/** The functions of ESSL 3.00 that an engine may supply for 1.00, in its own way. */
const NEWER_FUNCTION =
  /^(a?(sin|cos|tan)h|trunc|round(Even)?|modf|is(nan|inf)|outerProduct|transpose|determinant|inverse|(un)?pack\w+2x16|texture(Proj)?(Lod|Grad)?(Offset)?)$/;

/** What no macro or function can make ESSL 1.00 take. */
const NEWER_SYNTAX =
  /^(uint|uvec[234]|[iu]sampler\w+|sampler(3D|2DArray|2DShadow)|switch|flat|texelFetch|[%&|^~]=?|(<<|>>)=?)$/;

/** In both versions. `sample` and `filter` are ordinary names in the older. */
export function isKeyword(word: string): boolean {
  return reservedWordsOf(100).has(word) && reservedWordsOf(300).has(word);
}

export function isBuiltIn(name: string): boolean {
  return (isReservedName(name) && !name.includes('__')) || isBuiltInFunction(name);
}

export function isNewerFunction(name: string): boolean {
  return NEWER_FUNCTION.test(name);
}

export function isNewerSyntax(token: string): boolean {
  return NEWER_SYNTAX.test(token);
}

export function samplersOf(version: EsslVersion): string[] {
  return [...typesOf(version).keys()].filter((name) => name.includes('sampler'));
}

/** What engines define so that text for ESSL 1.00 compiles as 3.00. */
export const NEWER_SPELLINGS: Readonly<Record<string, string>> = {
  texture2D: 'texture',
  textureCube: 'texture',
  texture2DProj: 'textureProj',
  texture2DLodEXT: 'textureLod',
  textureCubeLodEXT: 'textureLod',
  texture2DProjLodEXT: 'textureProjLod',
  texture2DGradEXT: 'textureGrad',
  textureCubeGradEXT: 'textureGrad',
  texture2DProjGradEXT: 'textureProjGrad',
};

/** Those, and the older words for the interface, as directives. */
export function olderSpellings(stage: Stage): string[] {
  const meanings = { ...NEWER_SPELLINGS, attribute: 'in', varying: stage === 'vert' ? 'out' : 'in' };
  return Object.entries(meanings).map(([name, body]) => `#define ${name} ${body}`);
}

export const VOCABULARY: Vocabulary = {
  identifier: /^[a-z_]\w*$/i,
  reserved: new Set([...reservedWordsOf(100), ...reservedWordsOf(300), ...builtInFunctionNames()]),
  letters: 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ',
};
