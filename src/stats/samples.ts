/** Arithmetic over many values. A function is one plain loop, which the engine compiles once and keeps. */

export function meanOf(sample: Float64Array): number {
  return sumOf(sample) / sample.length;
}

/** Without the NaNs. */
export function sumOf(values: Float64Array): number {
  let sum = 0;
  for (let index = 0; index < values.length; index++) sum += values[index] || 0;
  return sum;
}

export function sumAt(values: Float64Array, indices: Uint32Array): number {
  let sum = 0;
  for (let index = 0; index < indices.length; index++) sum += values[indices[index]];
  return sum;
}

export function squaresAbout(mean: number, sample: Float64Array): number {
  let sum = 0;
  for (let index = 0; index < sample.length; index++) sum += (sample[index] - mean) * (sample[index] - mean);
  return sum;
}

export function sizesOf(values: Float64Array): Float64Array {
  const sizes = new Float64Array(values.length);
  for (let index = 0; index < values.length; index++) sizes[index] = Math.abs(values[index]);
  return sizes;
}

export function smallestOf(values: Float64Array): number {
  let smallest = Number.POSITIVE_INFINITY;
  for (let index = 0; index < values.length; index++) if (values[index] < smallest) smallest = values[index];
  return smallest;
}

export function largestOf(values: Float64Array): number {
  let largest = Number.NEGATIVE_INFINITY;
  for (let index = 0; index < values.length; index++) if (values[index] > largest) largest = values[index];
  return largest;
}
