/** From options to a plan, and from a plan and a shader to a task. */

import type { ReadOptions, WriteOptions } from '../formats/codec.ts';
import { bytesOf, FORMAT_NAMES, type Format, identify, type Shader } from '../formats/detect.ts';
import { BurnishError } from '../ir/error.ts';
import type { Module } from '../ir/module.ts';
import type { Specialization } from '../passes/module/specialize.ts';
import type { Settings } from '../passes/pass.ts';
import { omitting, type PassStep, type Pipeline, passStepsOf } from '../pipelines/pipeline.ts';
import { HEAD_STARTS } from '../pipelines/portable.ts';
import { excludes, TWEAK_NAMES, TWEAKS, type TweakName } from '../pipelines/tweaks.ts';
import type { Compilation, Driver } from '../targets/target.ts';
import { checkAllRun, passesBehind } from './custom-passes.ts';
import type { Kit } from './kits/kit.ts';
import { known } from './names.ts';
import type { OptimizeOptions } from './options.ts';
import { checkedCoverage, checkTypes, FLOAT_MODES, OPTION_TYPES } from './options.ts';
import { namesPasses, parsePassList } from './pass-list.ts';
import { TARGET_ENVS, type TargetEnv } from './target-env.ts';
import { driverFor, type Fields, targetNamed, valuesOf } from './targets.ts';
import { webGlReadOptions } from './webgl-options.ts';

/** Options that have been checked, and sorted by the stage that takes them. */
export interface Plan extends ReadOptions, Steps, WriteOptions {
  readonly kit: Kit;
  readonly to: Format | undefined;
  readonly targetEnv: TargetEnv | undefined;
  readonly settings: Settings;
  readonly minCoverage: number | undefined;
  readonly chunks: OptimizeOptions['chunks'];
  readonly isForSize: boolean;
  /** An entry point is chosen, or overrides are set. */
  readonly isSpecialized: boolean;
  readonly specialization: Specialization | undefined;
}

/** The passes of a run: a pass list, or a target's pipeline and the variant of a key. */
interface Steps {
  readonly driver: Driver | undefined;
  /** `shared`, and then `variant`. */
  readonly pipeline: Pipeline;
  /** The part that does not depend on the key. */
  readonly shared: Pipeline;
  readonly variant: Pipeline;
  /** What is done before constants are specialized, and so need be done only once for all their values. */
  readonly headStart: Pipeline;
  /** The steps that change what the shader does, on purpose. */
  readonly deviations: Pipeline;
  /** The input is to be the output, if nothing else is asked of it. */
  readonly isAsIs: boolean;
  /** The user chose passes, and did not just ask for a better shader. */
  readonly namesPasses: boolean;
}

/** A shader, and a plan that suits it. */
export interface Task {
  readonly input: Shader;
  readonly from: Format;
  readonly to: Format;
  readonly plan: Plan;
  readonly watcher: Watcher | undefined;
  /** Settles what the stages of a pipeline must agree on, before each is legalized alone. */
  readonly afterReading?: (module: Module) => void;
}

/** Wraps each run of a pass. Calls `run` once and returns its result. */
export type Watcher = (step: PassStep, module: Module, run: () => boolean) => boolean;

/** Without `input` the plan is that for any shader, though a driver may treat some specially. */
export function planFor(kit: Kit, options: OptimizeOptions, input?: Shader): Plan {
  checkTypes(options, OPTION_TYPES);
  const { file, to, targetEnv, stripDebug, stripNonSemantic, freezeSpecConstants, overrides, entry } = options;
  const { floatMode = 'default', preserveBindings = false, preserveInterface = false } = options;
  if (to !== undefined) known('format', to, FORMAT_NAMES);
  if (targetEnv !== undefined) known('target environment', targetEnv, Object.keys(TARGET_ENVS));
  const specDefaults = options.specDefaults && new Map(Object.entries(options.specDefaults).map(specDefault));
  const specialization = specializationOf(options, specDefaults);
  return {
    kit,
    file,
    to: options.target === undefined ? to : 'ir',
    targetEnv,
    stripDebug,
    stripNonSemantic,
    // The reader would leave nothing to specialize.
    freezeSpecConstants: freezeSpecConstants && specialization === undefined,
    specDefaults: specialization?.rest === undefined ? specDefaults : undefined,
    specialization,
    overrides,
    entry,
    isSpecialized: entry !== undefined || Object.keys(overrides ?? {}).length > 0,
    minCoverage: checkedCoverage(options.minCoverage),
    ...webGlReadOptions(options),
    final: options.final,
    chunks: options.chunks,
    isForSize: options.passes?.includes('-Os') === true,
    canonicalizeIds: options.canonicalizeIds,
    minify: options.minify,
    mangleInterface: options.mangleInterface,
    ...stepsFor(kit, options, input),
    settings: {
      floatMode: known('float mode', floatMode, FLOAT_MODES),
      preserveBindings,
      preserveInterface,
      preserveAttributes: false,
    },
  };
}

export function taskFor(input: Shader, plan: Plan, watcher?: Watcher): Task {
  const from = identify(input, plan.file, plan.stage !== undefined || plan.to === 'glsl');
  const to = plan.to ?? from;
  const misfit = misfitOf(plan, from, to);
  if (misfit !== undefined) throw new BurnishError(misfit, undefined, plan.file);
  return { input, from, to, plan: from === 'wgsl' ? asOverrides(plan) : plan, watcher };
}

/** WGSL's reader takes the values itself, since it must refuse those that a browser would. */
function asOverrides(plan: Plan): Plan {
  if (plan.specialization === undefined) return plan;
  const overrides = { ...plan.overrides, ...plan.specialization.values };
  return { ...plan, overrides, isSpecialized: true, specialization: undefined };
}

/** What the plan asks for that has no meaning with these formats. */
function misfitOf(plan: Plan, from: Format, to: Format): string | undefined {
  if (from !== 'wgsl' && plan.isSpecialized) return 'choosing an entry point or setting overrides needs WGSL input';
  if (from !== 'spirv' && plan.stripNonSemantic) return 'stripping non-semantic information needs SPIR-V input';
  if (from !== 'spirv' && (plan.specDefaults?.size || plan.freezeSpecConstants || plan.specialization?.rest))
    return `changing specialization constants needs SPIR-V input${from === 'wgsl' ? ': WGSL has overrides' : ''}`;
  if (from === 'glsl' && plan.specialization !== undefined) return "WebGL's GLSL has no constants to specialize";
  if (from !== 'glsl' && (plan.defines ?? plan.undefines ?? plan.prelude ?? plan.chunks) !== undefined)
    return "macros, a prelude and chunks need WebGL's GLSL as input";
  if (to === 'glsl' && from !== 'glsl' && from !== 'ir') return "GLSL output needs WebGL's GLSL as input";
  if (to !== 'wgsl' && to !== 'glsl' && plan.minify) return 'minifying needs WGSL or GLSL output';
  if (to !== 'spirv' && plan.canonicalizeIds) return 'canonical ids need SPIR-V output';
  if (to !== 'spirv' && plan.stripDebug) return 'stripping debug information needs SPIR-V output';
  return undefined;
}

function specDefault([id, value]: [string, unknown]): [number, string] {
  if (!/^\d+$/.test(id)) throw new BurnishError(`a specialization constant's id is a whole number, not '${id}'`);
  return [Number(id), spelled(value)];
}

/** To set defaults and freeze them is `spirv-opt`'s way to specialize, and its values need the same checks. */
function specializationOf(
  { specialize, freezeSpecConstants }: OptimizeOptions,
  defaults: ReadonlyMap<number, string> = new Map(),
): Specialization | undefined {
  const pairs = Object.entries(specialize ?? {}).map(([key, value]) => [key, spelled(value)]);
  const rest = freezeSpecConstants ? defaults : undefined;
  return pairs.length > 0 || rest?.size ? { values: Object.fromEntries(pairs), rest } : undefined;
}

function spelled(value: unknown): string {
  return Object.is(value, -0) ? '-0' : String(value);
}

function stepsFor(kit: Kit, options: OptimizeOptions, input: Shader | undefined): Steps {
  const driver = chosenDriver(kit, options, input);
  const custom = passesBehind(options.customPasses);
  // The first of a name is taken, so a pass that Burnish gains never displaces a user's.
  const first: Compilation = driver ?? { pipeline: parsePassList(options.passes ?? '-O', [...custom, ...kit.passes]) };
  checkAllRun(custom, first.pipeline);
  const second = variantOf(kit, driver, options.key);
  const keep = keeper(options.skipPasses ?? [], [...first.pipeline, ...second.pipeline]);
  const tweaks = checkedTweaks(options);
  const tweaked = tweaks.reduce((pipeline, name) => TWEAKS[name].apply(pipeline), first.pipeline);
  const [shared, variant] = [keep(tweaked), keep(second.pipeline)];
  const deviations = keep([first, second].flatMap((part) => part.deviations ?? []));
  return {
    driver,
    pipeline: [...shared, ...variant],
    shared,
    variant,
    headStart: keep(HEAD_STARTS.get(tweaked) ?? []),
    deviations,
    isAsIs: tweaks.includes('as-is'),
    namesPasses: namesPasses(options.passes ?? ''),
  };
}

function checkedTweaks({ tweaks = [], passes = '', target }: OptimizeOptions): readonly TweakName[] {
  if (!Array.isArray(tweaks)) throw new BurnishError("option 'tweaks' must be a list of names");
  if (tweaks.length > 0 && (target !== undefined || namesPasses(passes)))
    throw new BurnishError('tweaks and tuning are for -O and -Os, not for a target or a list of passes');
  const names = tweaks.map((name) => known('tweak', name, TWEAK_NAMES));
  for (const [index, name] of names.entries()) {
    const rival = names.slice(0, index).find((other) => excludes(other, name));
    if (rival !== undefined) throw new BurnishError(`the tweaks ${rival} and ${name} exclude each other`);
  }
  return names;
}

function chosenDriver(
  kit: Kit,
  { target, targetOptions, passes, to = 'ir' }: OptimizeOptions,
  input?: Shader,
): Driver | undefined {
  if (target === undefined) {
    if (targetOptions !== undefined) throw new BurnishError('target options need a target');
    return undefined;
  }
  if (passes !== undefined) throw new BurnishError('a target has its own pipeline: give a target or passes, not both');
  if (to !== 'ir') throw new BurnishError(`a target writes IR text (.bir), not ${to}`);
  return driverFor(targetNamed(target, kit.targets), targetOptions, input === undefined ? undefined : bytesOf(input));
}

function variantOf(kit: Kit, driver: Driver | undefined, key: Fields | undefined): Compilation {
  const variants = driver?.variants;
  if (variants !== undefined)
    return variants.variant(valuesOf(key ?? {}, { name: 'key', defaults: variants.defaultKey }, 'field'));
  if (key === undefined) return { pipeline: [] };
  const keyed = kit.targets.filter((target) => driverFor(target).variants !== undefined).map(({ name }) => name);
  throw new BurnishError(`a key needs a target that has variants: ${keyed.join(', ')}`);
}

/** A name that `whole` lacks is a mistake: an experiment would compare the pipeline with itself. */
function keeper(skipped: readonly string[], whole: Pipeline): (part: Pipeline) => Pipeline {
  if (!Array.isArray(skipped)) throw new BurnishError("option 'skipPasses' must be a list of names");
  if (skipped.length === 0) return (part) => part;
  const names = [...new Set(passStepsOf(whole).map(({ pass }) => pass.name))];
  for (const name of skipped) known('pass of this pipeline', name, names);
  return (part) => omitting(part, ({ pass }) => skipped.includes(pass.name));
}
