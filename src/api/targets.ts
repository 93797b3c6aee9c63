/** Checks what a user says about a target. */
import { BurnishError } from '../ir/error.ts';
import type { PassOption, PassOptions } from '../passes/pass.ts';
import { TARGETS } from '../targets/index.ts';
import type { Driver, Target } from '../targets/target.ts';
import { known } from './names.ts';
import { checkChoice, type Owner, parseOptions } from './pass-list.ts';

/** Values by name, or the same as text: `gen=7,scalar=false`. */
export type Fields = Readonly<Record<string, PassOption>> | string;

export const TARGET_NAMES = TARGETS.map(({ name }) => name);

export function targetNamed(name: string): Target {
  return TARGETS[TARGET_NAMES.indexOf(known('target', name, TARGET_NAMES))];
}

export function driverFor(name: string, options: Fields = {}, source?: Uint8Array): Driver {
  const target = targetNamed(name);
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
