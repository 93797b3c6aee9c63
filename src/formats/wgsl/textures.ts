/** Texture types and texel formats, in SPIR-V's terms. */
import type { ImageShape } from '../../ir/types.ts';
import type { ScalarClass } from './operators.ts';

function shape(name: string): ImageShape {
  return {
    dim: name.includes('cube') ? 'Cube' : `${name.match(/(\d)d/)?.[1] ?? 2}D`,
    depth: name.includes('depth') ? 1 : 0,
    arrayed: name.endsWith('array'),
    multisampled: name.includes('multisampled'),
    sampled: name.includes('storage') ? 2 : 1,
    format: 'Unknown',
  };
}

/** `texture_external` has the shape of `texture_2d`. A storage texture takes its format from its template. */
export const TEXTURE_TYPES: ReadonlyMap<string, ImageShape> = new Map([
  ...[
    ...['1d', '2d', '2d_array', '3d', 'cube', 'cube_array', 'multisampled_2d', 'external'],
    ...['2d', '2d_array', 'cube', 'cube_array', 'multisampled_2d'].map((kind) => `depth_${kind}`),
    ...['1d', '2d', '2d_array', '3d'].map((kind) => `storage_${kind}`),
  ].map((kind) => [`texture_${kind}`, shape(kind)] as const),
  ['texel_buffer', { ...shape('storage'), dim: 'Buffer' }],
]);

/** The lanes of a coordinate, without the layer. */
export function coordinateLanes({ dim }: ImageShape): number {
  return dim === 'Cube' ? 3 : axesOf(dim);
}

/** The lanes of a size, without the number of layers. */
export function sizeLanes({ dim }: ImageShape): number {
  return dim === 'Cube' ? 2 : axesOf(dim);
}

function axesOf(dim: string): number {
  return dim === 'Buffer' ? 1 : Number(dim[0]);
}

export interface TexelFormat {
  /** SPIR-V's name. It has none for `bgra8unorm`, which is `Unknown`. */
  readonly format: string;
  readonly channel: ScalarClass;
}

const ENCODINGS: Readonly<Record<string, readonly [suffix: string, channel: ScalarClass, widths: readonly number[]]>> =
  {
    unorm: ['', 'f', [8, 16]],
    snorm: ['Snorm', 'f', [8, 16]],
    uint: ['ui', 'u', [8, 16, 32]],
    sint: ['i', 'i', [8, 16, 32]],
    float: ['f', 'f', [16, 32]],
  };

export const TEXEL_FORMATS: ReadonlyMap<string, TexelFormat> = new Map<string, TexelFormat>([
  ...Object.entries(ENCODINGS).flatMap(([encoding, [suffix, channel, widths]]) =>
    ['', 'g', 'gba'].flatMap((rest) =>
      widths.map((width) => [`r${rest}${width}${encoding}`, { format: `R${rest}${width}${suffix}`, channel }] as const),
    ),
  ),
  ['rgb10a2unorm', { format: 'Rgb10A2', channel: 'f' }],
  ['rgb10a2uint', { format: 'Rgb10a2ui', channel: 'u' }],
  ['rg11b10ufloat', { format: 'R11fG11fB10f', channel: 'f' }],
  ['bgra8unorm', { format: 'Unknown', channel: 'f' }],
]);
