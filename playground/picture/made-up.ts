/** Values for a shader's inputs. They go by names alone, so both sides get the same, however they lay them out. */
import { setFloat16 } from '@petamoriken/float16';
import { type Field, SIZE, type Uniform } from './scene.ts';

/** Of the name's last part. */
const CLOCK = /time[^.]*$/i;
const EXTENT = /(resolution|screen|viewport|size|width|height)[^.]*$/i;
const RECIPROCAL = /(inv|texel|pixel)[^.]*$/i;
/** Integers count loops and index arrays, so they stay small. */
const MAX_INTEGER = 4;

export function isClock({ name, scalar }: Uniform): boolean {
  return scalar[0] === 'f' && CLOCK.test(name);
}

/** A column after another. */
export function valuesOf(uniform: Uniform, time: number): number[] {
  const { name, scalar, rows, columns } = uniform;
  return Array.from({ length: rows * columns }, (_, index) => {
    if (columns > 1) return Number(index % rows === Math.floor(index / rows));
    if (isClock(uniform)) return time;
    if (rows > 1 && EXTENT.test(name)) return RECIPROCAL.test(name) ? 1 / SIZE : SIZE;
    const share = shareOf(`${name} ${index}`);
    return scalar[0] === 'f' ? 0.25 + 0.75 * share : 1 + Math.floor(MAX_INTEGER * share);
  });
}

export function bufferOf(size: number, fields: readonly Field[], time: number): ArrayBuffer {
  const view = new DataView(new ArrayBuffer(size));
  for (const field of fields) {
    const { scalar, offset, rows, rowStride, columnStride } = field;
    for (const [index, value] of valuesOf(field, time).entries()) {
      const at = offset + (index % rows) * rowStride + Math.floor(index / rows) * columnStride;
      if (scalar === 'f32') view.setFloat32(at, value, true);
      else if (scalar === 'f16') setFloat16(view, at, value, true);
      else view.setInt32(at, value, true);
    }
  }
  return view.buffer;
}

/** The lanes of a varying, as code of either language, from `x` and `y`, which run from 0 to 1 across the picture. */
export function varyingOf(name: string, lanes: number, x: string, y: string): string[] {
  const isDirection = lanes === 3 && /norm|^n$/i.test(name);
  return isDirection ? [`2.0 * ${x} - 1.0`, `2.0 * ${y} - 1.0`, '0.5'] : [x, y, `1.0 - ${x}`, '1.0'].slice(0, lanes);
}

/** Four bytes for each texel: a wash of colour under a chequerboard, with a disc in the middle. */
export function textureOf(name: string, layers: number): Uint8Array<ArrayBuffer> {
  const hue = shareOf(name);
  const layer = new Uint8Array(4 * SIZE * SIZE).fill(255);
  for (let texel = 0; texel < SIZE * SIZE; texel++) {
    const [u, v] = [(texel % SIZE) / SIZE, Math.floor(texel / SIZE) / SIZE];
    const light = Math.hypot(u - 0.5, v - 0.5) < 0.28 ? 1 : (Math.floor(8 * u) + Math.floor(8 * v)) % 2 ? 0.6 : 0.2;
    for (let channel = 0; channel < 3; channel++)
      layer[4 * texel + channel] =
        light * (150 + 105 * Math.cos(2 * Math.PI * (hue + 0.5 * u + 0.3 * v + channel / 3)));
  }
  const texels = new Uint8Array(layer.length * layers);
  for (let index = 0; index < layers; index++) texels.set(layer, index * layer.length);
  return texels;
}

/** The texture's red, in 16 bits. */
export function depthsOf(name: string, layers: number): Uint16Array<ArrayBuffer> {
  const texels = textureOf(name, layers);
  return new Uint16Array(texels.length / 4).map((_, index) => 257 * texels[4 * index]);
}

/** From 0 up to 1. */
function shareOf(text: string): number {
  let hash = 1;
  for (const character of text) hash = Math.imul(hash ^ (hash >>> 15) ^ character.charCodeAt(0), 0x9e3779b1);
  return (hash >>> 0) / 2 ** 32;
}
