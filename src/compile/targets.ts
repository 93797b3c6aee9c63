/** Checks what a user says about a target. */
import { BurnishError } from '../ir/error.ts';
import type { PassOption, PassOptions } from '../passes/pass.ts';
import type { Driver, Target } from '../targets/target.ts';
import { known } from './names.ts';
import { checkChoice, type Owner, parseOptions } from './pass-list.ts';

/** Values by name, or the same as text: `gen=7,scalar=false`. */
export type Fields = Readonly<Record<string, PassOption>> | string;

export function targetNamed(name: string, targets: readonly Target[]): Target {
  const names = targets.map((target) => target.name);
  return targets[names.indexOf(known('target', name, names))];
}

export function driverFor(target: Target, options: Fields = {}, source?: Uint8Array): Driver {
  return target.driver(valuesOf(options, target, 'option'), source);
}

/** With the defaults of those that are not given. */
export function valuesOf(fields: Fields, owner: Owner, noun: string): PassOptions {
  const given = typeof fields === 'string' ? parseOptions(fields, owner, noun) : fields;
  for (const [name, value] of Object.entries(given)) {
    const example = owner.defaults[known(`${owner.name} ${noun}`, name, Object.keys(owner.defaults))];
    if (kindOf(value) !== kindOf(example))
      throw new BurnishError(`${owner.name} ${noun} '${name}' takes a ${kindOf(example)}`);
    checkChoice(owner, name, value);
  }
  return { ...owner.defaults, ...given };
}

function kindOf(value: PassOption): string {
  return Array.isArray(value) ? 'list' : typeof value;
}
