const KEY_BYTES = 8;

/**
 * The items, that with the least key first and equal ones in their order. A radix sort:
 * with a comparison function, sorting would be the larger part of a report's time.
 */
export function ascendingBy(keys: Float64Array, items: Uint32Array): Uint32Array {
  const digits = new Uint8Array(sortableBytes(keys).buffer);
  let order = items.map((_, index) => index);
  let spare = new Uint32Array(keys.length);
  for (let place = KEY_BYTES - 1; place >= 0; place--) {
    const starts = countsOf(digits.subarray(place));
    if (starts.includes(keys.length)) continue;
    for (let digit = 1; digit < starts.length; digit++) starts[digit] += starts[digit - 1];
    distribute(digits.subarray(place), starts, order, spare);
    [order, spare] = [spare, order];
  }
  return order.map((index) => items[index]);
}

/** Most significant first, and changed so that they sort as the numbers do. */
function sortableBytes(keys: Float64Array): DataView {
  const view = new DataView(new ArrayBuffer(keys.byteLength));
  for (let index = 0, at = 0; index < keys.length; index++, at += KEY_BYTES) {
    view.setFloat64(at, Math.abs(keys[index]));
    if (keys[index] < 0) view.setInt32(at + 4, ~view.getInt32(at + 4));
    view.setInt32(at, view.getInt32(at) ^ (keys[index] < 0 ? 0x7fffffff : 1 << 31));
  }
  return view;
}

/** A digit's count is one place above it. */
function countsOf(digits: Uint8Array): Uint32Array {
  const counts = new Uint32Array(257);
  for (let at = 0; at < digits.length; at += KEY_BYTES) counts[digits[at] + 1]++;
  return counts;
}

function distribute(digits: Uint8Array, starts: Uint32Array, from: Uint32Array, to: Uint32Array): void {
  for (let index = 0; index < from.length; index++) to[starts[digits[KEY_BYTES * from[index]]]++] = from[index];
}

/** Reorders `values`. Hoare's selection. The pivots are random, and the result is not. */
export function medianOf(values: Float64Array): number {
  const middle = values.length >> 1;
  for (let low = 0, high = values.length - 1; low < high; ) {
    const split = partition(values, low, high, values[low + Math.floor(Math.random() * (high - low))]);
    if (middle <= split) high = split;
    else low = split + 1;
  }
  if (values.length % 2 === 1) return values[middle];
  let below = values[0];
  for (let index = 1; index < middle; index++) below = Math.max(below, values[index]);
  return (below + values[middle]) / 2;
}

/** Returns an index such that no value up to it is above the pivot, and none after it is below. */
function partition(values: Float64Array, low: number, high: number, pivot: number): number {
  for (let left = low, right = high; ; left++, right--) {
    while (values[left] < pivot) left++;
    while (values[right] > pivot) right--;
    if (left >= right) return right;
    const value = values[left];
    values[left] = values[right];
    values[right] = value;
  }
}
