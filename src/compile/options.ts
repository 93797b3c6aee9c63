import type { Format } from '../formats/detect.ts';
import { BurnishError } from '../ir/error.ts';
import type { FloatMode } from '../passes/pass.ts';
import type { CustomPass } from './custom-passes.ts';
import { known } from './names.ts';
import type { TargetEnv } from './target-env.ts';
import type { Fields } from './targets.ts';
import { WEBGL_OPTION_TYPES, type WebGlOptions } from './webgl-options.ts';

/** By id or by name. A string is a number, or `true` or `false`, as on a command line. */
export type SpecValues = Readonly<Record<number | string, number | bigint | boolean | string>>;

export interface OptimizeOptions<To extends Format = Format> extends WebGlOptions {
  /** The input's name, for messages. */
  readonly file?: string;
  /** The output's format. The default is the input's. */
  readonly to?: To;
  /** `-O` (the default), `-Os`, or a list such as `inline,loop(cse,dce)`. */
  readonly passes?: string;
  /** From `definePass` of `burnish/ir`, for `passes` to name. */
  readonly customPasses?: readonly CustomPass[];
  /** Run the shader before and after, and throw if a difference shows. */
  readonly verify?: boolean;
  /** With `verify`: the percentage of the regions that "same" takes. */
  readonly minCoverage?: number;
  /** A GPU to lower the shader for, with its driver's pipeline in the place of `passes`. The output is IR text. */
  readonly target?: string;
  readonly targetOptions?: Fields;
  /** The state that a variant is for, on a target that has variants. */
  readonly key?: Fields;
  /** Passes to leave out, wherever they stand in the pipeline. */
  readonly skipPasses?: readonly string[];
  /** Departures from `-O` or `-Os`, as `burnish opt --tune` prints them. */
  readonly tweaks?: readonly string[];
  /** How far float arithmetic may be rewritten. */
  readonly floatMode?: FloatMode;
  /** Keep unused resources. */
  readonly preserveBindings?: boolean;
  /** Keep unused inputs and outputs. */
  readonly preserveInterface?: boolean;
  /** Drop names, source text and lines. */
  readonly stripDebug?: boolean;
  /** Drop reflection and other non-semantic information, `debugPrintf` included. */
  readonly stripNonSemantic?: boolean;
  /** Number SPIR-V's ids so that variants of a shader compress well together. */
  readonly canonicalizeIds?: boolean;
  /** Refuse a shader whose SPIR-V version is too new for this environment. */
  readonly targetEnv?: TargetEnv;
  /** Values that take the place of some specialization constants, or of WGSL's overrides. The others stay. */
  readonly specialize?: SpecValues;
  /** New defaults of specialization constants, by `SpecId`. */
  readonly specDefaults?: Readonly<Record<number, number | bigint | boolean | string>>;
  /** Make specialization constants ordinary ones, with their default values. */
  readonly freezeSpecConstants?: boolean;
  /** Values that take the place of WGSL's overrides, by name or by `@id`. */
  readonly overrides?: Readonly<Record<string, number | boolean | string>>;
  /** The one entry point of a WGSL shader to keep. */
  readonly entry?: string;
  /** Whether the text is exactly what reaches the browser. By default WGSL with an entry point is, and GLSL is not. */
  readonly final?: boolean;
  /** The text for each `#include <name>`, such as three.js's `ShaderChunk`. The line stays, and sees only the names in that. */
  readonly chunks?: Readonly<Record<string, string>>;
  /** Write the shortest WGSL or GLSL, with no regard for a reader. */
  readonly minify?: boolean;
  /** With `minify`, also rename WGSL's bindings, their structs and members, and vertex inputs; in `link`, GLSL's varyings. */
  readonly mangleInterface?: boolean;
}

export const FLOAT_MODES: readonly FloatMode[] = ['exact', 'default', 'relaxed', 'fast'];

export const OPTION_TYPES: Record<keyof OptimizeOptions, string> = {
  file: 'string',
  to: 'string',
  passes: 'string',
  customPasses: 'object',
  verify: 'boolean',
  minCoverage: 'number',
  target: 'string',
  targetOptions: 'object or string',
  key: 'object or string',
  skipPasses: 'object',
  tweaks: 'object',
  floatMode: 'string',
  preserveBindings: 'boolean',
  preserveInterface: 'boolean',
  stripDebug: 'boolean',
  stripNonSemantic: 'boolean',
  canonicalizeIds: 'boolean',
  targetEnv: 'string',
  specialize: 'object',
  specDefaults: 'object',
  freezeSpecConstants: 'boolean',
  overrides: 'object',
  entry: 'string',
  ...WEBGL_OPTION_TYPES,
  final: 'boolean',
  chunks: 'object',
  minify: 'boolean',
  mangleInterface: 'boolean',
};

export function checkedCoverage(percent: number | undefined): number | undefined {
  if (percent === undefined || (percent >= 0 && percent <= 100)) return percent;
  throw new BurnishError(`the least coverage is a percentage from 0 to 100, not ${percent}`);
}

/** For callers without a type checker, whose misspelt option would otherwise be ignored. */
export function checkTypes(options: object, types: Readonly<Record<string, string>>): void {
  if (typeof options !== 'object' || options === null) throw new BurnishError('the options must be an object');
  for (const [name, value] of Object.entries(options)) {
    const type = types[Object.hasOwn(types, name) ? name : known('option', name, Object.keys(types))];
    if (value !== undefined && !type.includes(typeof value))
      throw new BurnishError(`option '${name}' must be of type ${type}`);
  }
}
