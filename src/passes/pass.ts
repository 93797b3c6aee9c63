import type { FloatMode } from '../analysis/float-freedom.ts';
import type { Func, Module } from '../ir/module.ts';
import { Worklist } from '../ir/worklist.ts';

export type { FloatMode };

/** What the user asked of the whole run. */
export interface Settings {
  readonly floatMode: FloatMode;
  /** Keep unused resources. */
  readonly preserveBindings: boolean;
  /** Keep unused inputs and outputs. */
  readonly preserveInterface: boolean;
  /** Keep a vertex shader's unused inputs that have a location. */
  readonly preserveAttributes?: boolean;
}

export const DEFAULT_SETTINGS: Settings = { floatMode: 'default', preserveBindings: false, preserveInterface: false };

export interface PassContext extends Settings {
  readonly module: Module;
  /** What is new to this pass. Without one, everything is. */
  readonly worklist?: Worklist;
  /** Tells the user of something that the output lacks. */
  warn?(message: string): void;
}

/** As the body of a pass gets it. */
export interface Turn extends PassContext {
  readonly worklist: Worklist;
}

/** Spelled out, so that all turns have one shape. */
export function turnOf(context: PassContext, worklist: Worklist): Turn {
  const { module, floatMode, preserveBindings, preserveInterface, preserveAttributes, warn } = context;
  return { module, floatMode, preserveBindings, preserveInterface, preserveAttributes, worklist, warn };
}

export type PassOption = boolean | number | string | readonly string[] | readonly number[];
export type PassOptions = Readonly<Record<string, PassOption>>;
export type Choices = Readonly<Record<string, readonly string[]>>;

/**
 * A rewrite that keeps no state between runs and leaves valid IR. `run` returns true only if it
 * changed something, or a pipeline would never settle.
 */
export interface Pass<Options extends PassOptions = PassOptions> {
  readonly name: string;
  /** One sentence, for `burnish passes` and the manual. */
  readonly summary: string;
  /** Every option, with its default. */
  readonly defaults: Options;
  /** The values that an option, or each element of it, is limited to. */
  readonly choices?: Choices;
  /** The `Wake` bits of the changes after which it may find something. Without them, it runs after any. */
  readonly wakesOn?: number;
  run(context: PassContext, options: Options): boolean;
}

export interface Description<Options> {
  readonly name: string;
  readonly summary: string;
  readonly defaults?: Options;
  readonly choices?: Choices;
  readonly wakesOn?: number;
}

export function modulePass<Options extends PassOptions>(
  { name, summary, defaults = {} as Options, choices = {}, wakesOn }: Description<Options>,
  run: (turn: Turn, options: Options) => boolean,
): Pass<Options> {
  const turnFor = (context: PassContext): Turn =>
    context.worklist === undefined ? turnOf(context, Worklist.whole(context.module)) : (context as Turn);
  return { name, summary, defaults, choices, wakesOn, run: (context, options) => run(turnFor(context), options) };
}

/** A pass that looks at one function at a time. If it says what wakes it, it is spared those that have not changed. */
export function functionPass<Options extends PassOptions>(
  description: Description<Options>,
  run: (func: Func, turn: Turn, options: Options) => boolean,
): Pass<Options> {
  return modulePass(description, (turn, options) => {
    let progress = false;
    const { functions } = turn.module;
    for (let i = 0; i < functions.length; i++) {
      const func = functions[i];
      if (description.wakesOn !== undefined && !turn.worklist.hasChanged(func.body)) continue;
      if (run(func, turn, options)) progress = true;
    }
    return progress;
  });
}
