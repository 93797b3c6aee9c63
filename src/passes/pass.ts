import type { FloatMode } from '../analysis/float-freedom.ts';
import type { Func, Module } from '../ir/module.ts';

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
  /** When this pass last ran on the module, for `walkChanged`. */
  readonly since?: number;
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
  run(context: PassContext, options: Options): boolean;
}

export interface Description<Options> {
  readonly name: string;
  readonly summary: string;
  readonly defaults?: Options;
  readonly choices?: Choices;
}

export function modulePass<Options extends PassOptions>(
  { name, summary, defaults = {} as Options, choices = {} }: Description<Options>,
  run: (context: PassContext, options: Options) => boolean,
): Pass<Options> {
  return { name, summary, defaults, choices, run };
}

/** A pass that looks at one function at a time. */
export function functionPass<Options extends PassOptions>(
  description: Description<Options>,
  run: (func: Func, context: PassContext, options: Options) => boolean,
): Pass<Options> {
  return modulePass(description, (context, options) => {
    let progress = false;
    for (const func of context.module.functions) if (run(func, context, options)) progress = true;
    return progress;
  });
}
