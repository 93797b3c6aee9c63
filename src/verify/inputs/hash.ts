/** Inputs are hashes of where they are read, not a stream, so the order of reading changes nothing. */

/** 32 well-stirred bits from two 32-bit integers. */
export function mix(a: number, b: number): number {
  let bits = (Math.imul(a, 0x9e3779b1) + b + 0x7f4a7c15) | 0;
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

/** As `mix`, for a whole number of any size. */
export function mixWide(a: number, b: number): number {
  return mix(mix(a, b >>> 0), Math.floor(b / 2 ** 32));
}

export function hashText(text: string): number {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = mix(hash, text.charCodeAt(i));
  return hash;
}

/** In (0, 1). */
export function fraction(hash: number): number {
  return (hash + 0.5) / 2 ** 32;
}

export function pick<T>(choices: readonly T[], hash: number): T {
  return choices[hash % choices.length];
}

/** A seeded stream, for choices that no other run has to repeat. */
export class Random {
  private state: number;

  constructor(seed: number) {
    this.state = seed;
  }

  below(count: number): number {
    this.state = mix(this.state, 1);
    return this.state % count;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)];
  }

  shuffled<T>(items: readonly T[]): T[] {
    const order = [...items];
    for (let i = order.length - 1; i > 0; i--) {
      const other = this.below(i + 1);
      [order[i], order[other]] = [order[other], order[i]];
    }
    return order;
  }

  /** In (-1, 1). */
  signedFraction(): number {
    return 2 * fraction(this.below(2 ** 32)) - 1;
  }
}
