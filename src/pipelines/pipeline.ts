/** Pipelines are plain data: passes with their options, and three ways to combine them. */
import type { Pass, PassContext, PassOptions } from '../passes/pass.ts';

export interface PassStep {
  readonly kind: 'pass';
  readonly pass: Pass;
  readonly options: PassOptions;
}

export type Step =
  | PassStep
  | { readonly kind: 'loop'; readonly body: Pipeline }
  | { readonly kind: 'quiet'; readonly body: Pipeline }
  | { readonly kind: 'ifProgress'; readonly step: Step; readonly body: Pipeline }
  | { readonly kind: 'when'; readonly condition: Condition; readonly body: Pipeline };

export type Pipeline = readonly Step[];

export interface Condition {
  /** As a printed pipeline shows it. */
  readonly label: string;
  /** `round` counts the rounds of the innermost loop from 0. */
  holds(context: PassContext, round: number): boolean;
}

/** A bare pass runs with its defaults. */
type Item = Step | Pass;

export function using<Options extends PassOptions>(pass: Pass<Options>, options: Partial<Options> = {}): PassStep {
  return { kind: 'pass', pass, options: { ...pass.defaults, ...options } };
}

export function sequence(...items: Item[]): Pipeline {
  return items.map((item) => ('kind' in item ? item : using(item)));
}

/** Repeats until a round makes no progress. */
export function loop(...items: Item[]): Step {
  return { kind: 'loop', body: sequence(...items) };
}

/** Its progress does not keep a loop going. */
export function quiet(...items: Item[]): Step {
  return { kind: 'quiet', body: sequence(...items) };
}

/** Runs `first`, and the rest only if that made progress. */
export function ifProgress(first: Item, ...items: Item[]): Step {
  return { kind: 'ifProgress', step: sequence(first)[0], body: sequence(...items) };
}

export function when(condition: Condition, ...items: Item[]): Step {
  return { kind: 'when', condition, body: sequence(...items) };
}
