/** What can be a name, and which tokens need a space between them. */
import type { Vocabulary } from '../structured/scope.ts';

function words(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

export const KEYWORDS = words(`
  alias break case const const_assert continue continuing default diagnostic discard else enable false fn for if let
  loop override requires return struct switch true var while`);

export const RESERVED_WORDS = words(`
  NULL Self abstract active alignas alignof as asm asm_fragment async attribute auto await become cast catch class
  co_await co_return co_yield coherent column_major common compile compile_fragment concept const_cast consteval
  constexpr constinit crate debugger decltype delete demote demote_to_helper do dynamic_cast enum explicit export
  extends extern external fallthrough filter final finally friend from fxgroup get goto groupshared highp impl
  implements import inline instanceof interface layout lowp macro macro_rules match mediump meta mod module move mut
  mutable namespace new nil noexcept noinline nointerpolation non_coherent noncoherent noperspective null nullptr of
  operator package packoffset partition pass patch pixelfragment precise precision premerge priv protected pub public
  readonly ref regardless register reinterpret_cast require resource restrict self set shared sizeof smooth snorm
  static static_assert static_cast std subroutine super target template this thread_local throw trait try type typedef
  typeid typename typeof union unless unorm unsafe unsized use using varying virtual volatile wgsl where with writeonly
  yield`);

export const VOCABULARY: Vocabulary = {
  identifier: /^(?!__|_$)[_\p{XID_Start}]\p{XID_Continue}*$/u,
  reserved: new Set([...KEYWORDS, ...RESERVED_WORDS]),
  // By their frequency in WGSL's own words, which suits a compressor.
  letters: 'etrnoiacufvlsxpmdgybhwzkqjSDLCIBEAFGHJKMNOPQRTUVWXYZ',
};

const FUSING_SIGNS = new Set(['--', '/*', '&&', '>=']);

/** Spaces stay only between words, between signs that would fuse, and in `a[i]- 1`, which wgsl_reflect misreads. */
export function keepsApart(beforeLast: string, last: string, next: string): boolean {
  const end = last.slice(-1);
  const start = next[0];
  if (isWordCharacter(end)) return isWordCharacter(start);
  if (beforeLast === ']' && last === '-' && (start === '.' || isDigit(start))) return true;
  return FUSING_SIGNS.has(end + start);
}

function isWordCharacter(char: string): boolean {
  return (char >= 'a' && char <= 'z') || (char >= 'A' && char <= 'Z') || isDigit(char) || char === '_' || char > '\x7f';
}

function isDigit(char: string): boolean {
  return char >= '0' && char <= '9';
}
