import type { CustomPass } from '../api/custom/surface.ts';
import { FORMAT_NAMES, type Format, type Shader } from '../formats/detect.ts';
import { BurnishError } from '../ir/error.ts';
import type { FloatMode, Settings } from '../passes/pass.ts';
import type { Kit, ReadOptions, WriteOptions } from './kits/kit.ts';
import { known } from './names.ts';
import { type Steps, stepsFor } from './plan.ts';
import { TARGET_ENVS, type TargetEnv } from './target-env.ts';
import type { Fields } from './targets.ts';

export interface OptimizeOptions<To extends Format = Format> {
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
  /** A GPU to lower the shader for, with its driver's pipeline in the place of `passes`. The output is IR text. */
  readonly target?: string;
  readonly targetOptions?: Fields;
  /** The state that a variant is for, on a target that has variants. */
  readonly key?: Fields;
  /** Passes to leave out, wherever they stand in the pipeline. */
  readonly skipPasses?: readonly string[];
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
  /** Refuse a shader whose SPIR-V version is too new for this environment. */
  readonly targetEnv?: TargetEnv;
  /** New defaults of specialization constants, by `SpecId`. */
  readonly specDefaults?: Readonly<Record<number, number | bigint | boolean | string>>;
  /** Make specialization constants ordinary ones, with their default values. */
  readonly freezeSpecConstants?: boolean;
  /** Values that take the place of WGSL's overrides, by name or by `@id`. */
  readonly overrides?: Readonly<Record<string, number | boolean | string>>;
  /** The one entry point of a WGSL shader to keep. */
  readonly entry?: string;
  /** Write the shortest WGSL, with no regard for a reader. */
  readonly minify?: boolean;
  /** With `minify`, also rename WGSL's bindings, their structs and members, and vertex inputs. */
  readonly mangleInterface?: boolean;
}

/** Options that have been checked, and sorted by the stage that takes them. */
export interface Plan extends ReadOptions, Steps, WriteOptions {
  readonly kit: Kit;
  readonly to: Format | undefined;
  readonly targetEnv: TargetEnv | undefined;
  readonly settings: Settings;
}

export const FLOAT_MODES: readonly FloatMode[] = ['exact', 'default', 'relaxed', 'fast'];

const OPTION_TYPES: Record<keyof OptimizeOptions, string> = {
  file: 'string',
  to: 'string',
  passes: 'string',
  customPasses: 'object',
  verify: 'boolean',
  target: 'string',
  targetOptions: 'object or string',
  key: 'object or string',
  skipPasses: 'object',
  floatMode: 'string',
  preserveBindings: 'boolean',
  preserveInterface: 'boolean',
  stripDebug: 'boolean',
  stripNonSemantic: 'boolean',
  targetEnv: 'string',
  specDefaults: 'object',
  freezeSpecConstants: 'boolean',
  overrides: 'object',
  entry: 'string',
  minify: 'boolean',
  mangleInterface: 'boolean',
};

/** Without `input` the plan is that for any shader, though a driver may treat some specially. */
export function planFor(kit: Kit, options: OptimizeOptions, input?: Shader): Plan {
  checkTypes(options, OPTION_TYPES);
  const { file, to, targetEnv, stripDebug, stripNonSemantic, freezeSpecConstants } = options;
  const { floatMode = 'default', preserveBindings = false, preserveInterface = false } = options;
  if (to !== undefined) known('format', to, FORMAT_NAMES);
  if (targetEnv !== undefined) known('target environment', targetEnv, Object.keys(TARGET_ENVS));
  return {
    kit,
    file,
    to: options.target === undefined ? to : 'ir',
    targetEnv,
    stripDebug,
    stripNonSemantic,
    freezeSpecConstants,
    overrides: options.overrides,
    entry: options.entry,
    minify: options.minify,
    mangleInterface: options.mangleInterface,
    specDefaults: options.specDefaults && new Map(Object.entries(options.specDefaults).map(specDefault)),
    ...stepsFor(kit, options, input),
    settings: { floatMode: known('float mode', floatMode, FLOAT_MODES), preserveBindings, preserveInterface },
  };
}

/** For callers without a type checker, whose misspelt option would otherwise be ignored. */
export function checkTypes(options: object, types: Readonly<Record<string, string>>): void {
  if (typeof options !== 'object' || options === null) throw new BurnishError('the options must be an object');
  for (const [name, value] of Object.entries(options)) {
    const type = types[known('option', name, Object.keys(types))];
    if (value !== undefined && !type.split(' or ').includes(typeof value))
      throw new BurnishError(`option '${name}' must be of type ${type}`);
  }
}

function specDefault([id, value]: [string, unknown]): [number, string] {
  if (!/^\d+$/.test(id)) throw new BurnishError(`a specialization constant's id is a whole number, not '${id}'`);
  return [Number(id), Object.is(value, -0) ? '-0' : String(value)];
}
