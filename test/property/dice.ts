import { mix } from '../../src/verify/inputs/hash.ts';

/** Seeded choices. */
export class Dice {
  private readonly seed: number;
  private rolls = 0;

  constructor(seed: number) {
    this.seed = mix(seed, 0);
  }

  /** 32 random bits. */
  word(): number {
    return mix(this.rolls++, this.seed);
  }

  below(limit: number): number {
    return this.word() % limit;
  }

  chance(probability: number): boolean {
    return this.word() < probability * 2 ** 32;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  /** Favours the last items. */
  recent<Item>(items: readonly Item[]): Item {
    return items[items.length - 1 - this.below(1 + this.below(items.length))];
  }

  /** From `least` to `most` results of `make`. */
  several<Item>(least: number, most: number, make: (index: number) => Item): Item[] {
    return Array.from({ length: least + this.below(most - least + 1) }, (_, index) => make(index));
  }

  /** Runs one action, chosen by weight. A weight of `false` rules its action out. */
  oneOf<Result>(...choices: readonly (readonly [weight: number | false, action: () => Result])[]): Result {
    let rest = this.below(choices.reduce((sum, [weight]) => sum + Number(weight), 0));
    let index = 0;
    for (; rest >= Number(choices[index][0]); index++) rest -= Number(choices[index][0]);
    return choices[index][1]();
  }
}
