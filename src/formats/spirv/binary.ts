/** Facts of the binary form that reader and writer share. */
import { hasDecoration } from '../../ir/decorations.ts';
import type { Type } from '../../ir/types.ts';

export const MAGIC = 0x07230203;
export const HEADER_WORDS = 5;
export const GLSL_STD_450 = 'GLSL.std.450';
/** The extended instruction sets whose operands are all ids, so that they can be kept without their grammars. */
export const TAKES_ONLY_IDS = /^(NonSemantic\.|SPV_AMD_)/;

/** The bits of the control masks that map to flags and hints. */
export const SelectionControl = { Flatten: 1, DontFlatten: 2 } as const;
export const FunctionControl = { Inline: 1, DontInline: 2 } as const;

/** Whether a `Uniform` variable of this type is a storage buffer, as they were spelled up to SPIR-V 1.3. */
export function isBufferBlock(type: Type): boolean {
  return type.kind === 'array' ? isBufferBlock(type.element) : hasDecoration(type, 'BufferBlock');
}

/** Whether the bytes start with SPIR-V's magic number, in either order. */
export function isSpirv(bytes: Uint8Array): boolean {
  if (bytes.length < 4) return false;
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  return view.getUint32(0, true) === MAGIC || view.getUint32(0, false) === MAGIC;
}

/** The version in a module's header. */
export function versionOf(bytes: Uint8Array): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  return view.getUint32(4, view.getUint32(0, true) === MAGIC);
}

/** The same words in the other byte order. */
export function byteSwapped(bytes: Uint8Array): Uint8Array {
  return bytes.map((_, index) => bytes[index ^ 3]);
}

/** As drivers take it. */
export function littleEndian(bytes: Uint8Array): Uint8Array {
  return bytes[0] === (MAGIC & 0xff) ? bytes : byteSwapped(bytes);
}
