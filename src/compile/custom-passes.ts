/** Ties what a user holds to the pass behind it, with no import of the editor for those who write no pass. */

import { BurnishError } from '../ir/error.ts';
import type { Pass } from '../passes/pass.ts';
import { type Pipeline, passStepsOf } from '../pipelines/pipeline.ts';

/** What `definePass` makes, for the option `customPasses`. */
export interface CustomPass {
  readonly name: string;
}

const passes = new WeakMap<CustomPass, Pass>();
const registered = new WeakSet<Pass>();

export function register(pass: Pass): CustomPass {
  const handle = Object.freeze({ name: pass.name });
  passes.set(handle, pass);
  registered.add(pass);
  return handle;
}

export function passesBehind(handles: readonly CustomPass[] = []): Pass[] {
  if (!Array.isArray(handles) || !handles.every((handle) => passes.has(handle)))
    throw new BurnishError("option 'customPasses' must be a list of what definePass gives");
  const twin = handles.find(({ name }, index) => handles.findIndex((other) => other.name === name) < index);
  if (twin !== undefined) throw new BurnishError(`two custom passes are named '${twin.name}'`);
  return handles.map((handle) => passes.get(handle) as Pass);
}

export function customPassesOf(pipeline: Pipeline): Pass[] {
  return passStepsOf(pipeline).flatMap(({ pass }) => (registered.has(pass) ? [pass] : []));
}

/** A pass that was given but never runs is a mistake that no output would show. */
export function checkAllRun(custom: readonly Pass[], pipeline: Pipeline): void {
  const idle = custom.find((pass) => !customPassesOf(pipeline).includes(pass));
  if (idle !== undefined) throw new BurnishError(`the custom pass '${idle.name}' would not run: name it in 'passes'`);
}
