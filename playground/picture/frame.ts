/** Two pictures, and how they differ. */
import type { Pixels, Side } from './scene.ts';

export interface Frame {
  /** All opaque, so that a shader which leaves alpha at 0 is still seen. Alpha counts in the difference. */
  readonly pictures: Readonly<Record<Side | 'difference', Pixels>>;
  readonly differingPixels: number;
  /** In any channel, of 255. */
  readonly largestDifference: number;
  /** The input's picture has one colour, and so shows little. */
  readonly isFlat: boolean;
}

/** The least difference must be seen. */
const FAINTEST = 96;
const GAIN = 8;

export function frameOf(input: Pixels, output: Pixels): Frame {
  const difference = new Uint8ClampedArray(input.length);
  const isFlat = new Uint32Array(input.buffer).every((pixel, _, all) => pixel === all[0]);
  let [differingPixels, largestDifference] = [0, 0];
  for (let at = 0; at < input.length; at += 4) {
    let largest = 0;
    for (let byte = at; byte < at + 4; byte++) largest = Math.max(largest, Math.abs(input[byte] - output[byte]));
    if (largest > 0) {
      differingPixels++;
      difference.fill(FAINTEST + GAIN * largest, at, at + 3);
    }
    largestDifference = Math.max(largestDifference, largest);
    input[at + 3] = output[at + 3] = difference[at + 3] = 255;
  }
  return { pictures: { input, output, difference }, differingPixels, largestDifference, isFlat };
}
