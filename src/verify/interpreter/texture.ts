/**
 * The model of an image. Each texel is a hash of its place, on a plane without edges, so that any
 * error in a coordinate shows. Filtering is linear within and between levels, and so continuous.
 */

import { floatFormat, wrap } from '../../ir/bits.ts';
import { roundToEven } from '../../ir/ops/evaluators.ts';
import type { ImageShape, Type } from '../../ir/types.ts';
import { hashText, mix } from '../inputs/hash.ts';
import { type Choice, type Inputs, quantityOf } from '../inputs/inputs.ts';

export const CHANNELS = 4;
export const LEVELS = 4;
const SIZES = [16, 32, 64, 128];
const CUBE_FACES = 6;
const TINT = hashText('tint');

type Vector = readonly number[];

/** Where on a layer a coordinate falls, in texture widths. */
export interface Position {
  readonly along: Vector;
  readonly layer: number;
}

/** What is added to one channel of every texel of an image: nothing, unless it is pinned. */
export function tintOf({ recipe }: Inputs, image: number, channel: number, type: Type): Choice {
  const key = mix(mix(image, TINT), channel);
  return { key, type, bits: wrap(recipe.pins.get(key) ?? 0, type.width), slope: 1 };
}

export class Texture {
  readonly shape: ImageShape;
  /** Of a texel's place. A cube has two. */
  readonly axes: number;
  private readonly inputs: Inputs;
  private readonly key: number;
  private readonly component: Type;
  /** Some images are all one colour, or filtering would never give a value that the shader tests for. */
  private readonly isPlain: boolean;
  private readonly tints: number[] = [];

  /** `type` is that of the image, and `key` its handle. */
  constructor(inputs: Inputs, key: number, type: Type) {
    this.shape = type.image as ImageShape;
    this.axes = this.shape.dim === '3D' ? 3 : this.shape.dim === '1D' || this.shape.dim === 'Buffer' ? 1 : 2;
    this.inputs = inputs;
    this.key = key;
    this.component = type.element.signless;
    this.isPlain = inputs.hash(key) % 5 === 0;
  }

  /** How many components of a coordinate or gradient give a direction or place, before the layer. */
  get coordinates(): number {
    return this.shape.dim === 'Cube' ? 3 : this.axes;
  }

  /** The axis after the last counts layers. */
  size(axis: number, level: number): number {
    const hash = this.inputs.hash(mix(this.key, this.shape.dim === 'Cube' && axis === 1 ? 0 : axis));
    return axis < this.axes ? Math.max(SIZES[hash % SIZES.length] >> level, 1) : 1 + (hash % 4);
  }

  get samples(): number {
    return 2 << (this.inputs.hash(this.key + 1) % 2);
  }

  /** `place` holds the whole coordinates, then the layer. `plane` is the level or the sample. */
  texel(place: Vector, plane: number, channel: number): number {
    return this.channelOf(this.texelKey(place, plane), channel);
  }

  locate(coordinate: Vector): Position {
    const layer = this.shape.arrayed ? roundToEven(coordinate[this.coordinates]) : 0;
    if (this.shape.dim === 'Rect') return { along: [0, 1].map((axis) => coordinate[axis] / this.size(axis, 0)), layer };
    if (this.shape.dim !== 'Cube') return { along: coordinate.slice(0, this.axes), layer };
    const major = majorAxis(coordinate);
    const along = [1, 2].map((turn) => (coordinate[(major + turn) % 3] / Math.abs(coordinate[major]) + 1) / 2);
    return { along, layer: layer * CUBE_FACES + 2 * major + Number(coordinate[major] < 0) };
  }

  /** The level at which a texel is as large as the longer of two steps of the coordinate. */
  levelFor(coordinate: Vector, gradients: readonly Vector[]): number {
    const isCube = this.shape.dim === 'Cube';
    const scale = isCube ? 0.5 / Math.abs(coordinate[majorAxis(coordinate)]) : 1;
    let longest = 0;
    for (const gradient of gradients) {
      let square = 0;
      for (let axis = 0; axis < this.coordinates; axis++) {
        const texels = this.shape.dim === 'Rect' ? 1 : this.size(isCube ? 0 : axis, 0);
        square += (gradient[axis] * scale * texels) ** 2;
      }
      longest = Math.max(longest, square);
    }
    return Math.log2(longest) / 2;
  }

  /** The position in texels of a level, from the centre of texel 0. */
  inTexels({ along }: Position, level: number, offset: Vector): number[] {
    return along.map((value, axis) => value * this.size(axis, level) - 0.5 + (offset[axis] ?? 0));
  }

  /** `read` maps each texel's channel before it is weighed. Integers are not blended. */
  filter(position: Position, lod: number, offset: Vector, read: (value: number) => number): number[] {
    const blends = this.component.kind === 'float';
    const clamped = Math.min(Math.max(blends ? lod : Math.round(lod), 0), LEVELS - 1);
    const sum = [0, 0, 0, 0];
    for (let level = Math.floor(clamped); level < clamped + 1; level++) {
      const exact = this.inTexels(position, level, offset);
      const at = blends ? exact : exact.map(Math.round);
      const place = at.concat(position.layer);
      for (let corner = 0; corner < 1 << this.axes; corner++) {
        let weight = 1 - Math.abs(level - clamped);
        for (let axis = 0; axis < this.axes; axis++) {
          place[axis] = Math.floor(at[axis]) + ((corner >> axis) & 1);
          weight *= 1 - Math.abs(at[axis] - place[axis]);
        }
        if (weight === 0) continue;
        const key = this.texelKey(place, level);
        for (let channel = 0; channel < CHANNELS; channel++)
          sum[channel] += weight * read(this.channelOf(key, channel));
      }
    }
    return sum;
  }

  private texelKey(place: Vector, plane: number): number {
    if (this.isPlain) return this.key;
    let key = mix(this.key, plane);
    for (let axis = 0; axis <= this.axes; axis++) key = mix(key, (place[axis] ?? 0) | 0);
    return key;
  }

  private channelOf(texelKey: number, channel: number): number {
    const { component, inputs } = this;
    const key = mix(texelKey, channel);
    this.tints[channel] ??= Number(quantityOf(tintOf(inputs, this.key, channel, component).bits, component));
    const quantity = inputs.quantity(key, component);
    if (component.kind !== 'float')
      return Number(quantityOf(wrap(BigInt(quantity) + BigInt(this.tints[channel]), component.width), component));
    const { round } = floatFormat(component.width);
    return this.tints[channel] === 0
      ? round(quantity as number)
      : round(round(quantity as number) + this.tints[channel]);
  }
}

function majorAxis(direction: Vector): number {
  const [x, y, z] = direction.map(Math.abs);
  return z >= x && z >= y ? 2 : y >= x ? 1 : 0;
}
