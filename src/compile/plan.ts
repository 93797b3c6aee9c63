/** Chooses the passes of a run: a pass list, or a target's pipeline and the variant of a key. */

import { bytesOf, type Shader } from '../formats/detect.ts';
import { BurnishError } from '../ir/error.ts';
import { omitting, type Pipeline, passStepsOf } from '../pipelines/pipeline.ts';
import type { Compilation, Driver } from '../targets/target.ts';
import { checkAllRun, passesBehind } from './custom-passes.ts';
import type { Kit } from './kits/kit.ts';
import { known } from './names.ts';
import type { OptimizeOptions } from './options.ts';
import { namesPasses, parsePassList } from './pass-list.ts';
import { driverFor, type Fields, targetNamed, valuesOf } from './targets.ts';

export interface Steps {
  readonly driver: Driver | undefined;
  /** `shared`, and then `variant`. */
  readonly pipeline: Pipeline;
  /** The part that does not depend on the key. */
  readonly shared: Pipeline;
  readonly variant: Pipeline;
  /** The steps that change what the shader does, on purpose. */
  readonly deviations: Pipeline;
  /** The user chose passes, and did not just ask for a better shader. */
  readonly namesPasses: boolean;
}

export function stepsFor(kit: Kit, options: OptimizeOptions, input: Shader | undefined): Steps {
  const driver = chosenDriver(kit, options, input);
  const custom = passesBehind(options.customPasses);
  // The first of a name is taken, so a pass that Burnish gains never displaces a user's.
  const first: Compilation = driver ?? { pipeline: parsePassList(options.passes ?? '-O', [...custom, ...kit.passes]) };
  checkAllRun(custom, first.pipeline);
  const second = variantOf(kit, driver, options.key);
  const keep = keeper(options.skipPasses ?? [], [...first.pipeline, ...second.pipeline]);
  const [shared, variant] = [keep(first.pipeline), keep(second.pipeline)];
  const deviations = keep([first, second].flatMap((part) => part.deviations ?? []));
  return {
    driver,
    pipeline: [...shared, ...variant],
    shared,
    variant,
    deviations,
    namesPasses: namesPasses(options.passes ?? ''),
  };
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
