/** Pipelines are plain data: passes with their options, and four ways to combine them. */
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

/** A bare pass runs with its defaults, and a pipeline stands for its steps. */
export type Item = Step | Pass | Pipeline;

export function using<Options extends PassOptions>(pass: Pass<Options>, options?: Partial<Options>): PassStep {
  return { kind: 'pass', pass, options: options === undefined ? pass.defaults : { ...pass.defaults, ...options } };
}

export function sequence(...items: Item[]): Pipeline {
  return items.flatMap((item) => ('run' in item ? using(item) : item));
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
export function ifProgress(first: Step | Pass, ...items: Item[]): Step {
  return { kind: 'ifProgress', step: sequence(first)[0], body: sequence(...items) };
}

export function when(condition: Condition, ...items: Item[]): Step {
  return { kind: 'when', condition, body: sequence(...items) };
}

/** In order, and without those under a condition that `admits` turns down. */
export function passStepsOf(pipeline: Pipeline, admits: (condition: Condition) => boolean = () => true): PassStep[] {
  return pipeline.flatMap((step) => {
    if (step.kind === 'pass') return [step];
    if (step.kind === 'when' && !admits(step.condition)) return [];
    return passStepsOf(step.kind === 'ifProgress' ? [step.step, ...step.body] : step.body, admits);
  });
}

/** What runs only after an omitted pass has made progress goes with it. */
export function omitting(pipeline: Pipeline, isOmitted: (step: PassStep) => boolean): Pipeline {
  return pipeline.flatMap((step): Pipeline => {
    if (step.kind === 'pass') return isOmitted(step) ? [] : [step];
    const body = omitting(step.body, isOmitted);
    if (step.kind !== 'ifProgress') return body.length === 0 ? [] : [{ ...step, body }];
    return omitting([step.step], isOmitted).map((first) => ({ ...step, step: first, body }));
  });
}

/** With other values for some options of `pass`, wherever it stands. */
export function adjusting<Options extends PassOptions>(
  pipeline: Pipeline,
  pass: Pass<Options>,
  options: Partial<Options>,
): Pipeline {
  const adjust = (step: Step): Step => {
    if (step.kind === 'pass') return step.pass === pass ? { ...step, options: { ...step.options, ...options } } : step;
    const body = step.body.map(adjust);
    return step.kind === 'ifProgress' ? { ...step, step: adjust(step.step), body } : { ...step, body };
  };
  return pipeline.map(adjust);
}
