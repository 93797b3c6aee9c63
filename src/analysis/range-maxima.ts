/** A row of numbers that can be raised over a range, and asked for the highest in one, in logarithmic time. */
export class RangeMaxima {
  /** A power of two. Node `n` has the children `2n` and `2n + 1`, and the numbers are the nodes from here on. */
  private readonly leaves: number;
  /** The highest under each node, without what was added to the whole of a node above it. */
  private readonly highest: Float32Array;
  private readonly added: Float32Array;

  constructor(numbers: Float32Array) {
    this.leaves = 2 ** Math.ceil(Math.log2(Math.max(numbers.length, 1)));
    this.highest = new Float32Array(2 * this.leaves);
    this.added = new Float32Array(2 * this.leaves);
    this.highest.set(numbers, this.leaves);
    for (let node = this.leaves - 1; node > 0; node--) this.update(node);
  }

  get maximum(): number {
    return this.highest[1];
  }

  /** From `start` up to but without `end`. Minus infinity if that is nothing. */
  maximumIn(start: number, end: number, node = 1, low = 0, high = this.leaves): number {
    if (end <= low || high <= start || end <= start) return -Infinity;
    if (start <= low && high <= end) return this.highest[node];
    const middle = (low + high) >> 1;
    const left = this.maximumIn(start, end, 2 * node, low, middle);
    return this.added[node] + Math.max(left, this.maximumIn(start, end, 2 * node + 1, middle, high));
  }

  add(amount: number, start: number, end: number, node = 1, low = 0, high = this.leaves): void {
    if (end <= low || high <= start || end <= start) return;
    if (start <= low && high <= end) {
      this.added[node] += amount;
      this.highest[node] += amount;
      return;
    }
    const middle = (low + high) >> 1;
    this.add(amount, start, end, 2 * node, low, middle);
    this.add(amount, start, end, 2 * node + 1, middle, high);
    this.update(node);
  }

  private update(node: number): void {
    this.highest[node] = this.added[node] + Math.max(this.highest[2 * node], this.highest[2 * node + 1]);
  }
}
