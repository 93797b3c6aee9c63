/** Helps with the field that holds a pass list. */
import { FULL_KIT } from '../../src/compile/kits/full.ts';
import { UnknownName } from '../../src/compile/names.ts';
import { parsePassList } from '../../src/compile/pass-list.ts';
import { type Problem, problemOf } from './outcome.ts';

const WORD = /[^\s(),=[\]]+/g;

export function passNames(): string[] {
  return FULL_KIT.passes.map(({ name }) => name).sort();
}

export function problemInPassList(list: string): Problem | undefined {
  try {
    parsePassList(list, FULL_KIT.passes);
    return undefined;
  } catch (error) {
    const { given = '', offered = [] } = error instanceof UnknownName ? error : {};
    const repairs = offered.map((name) => ({
      name,
      list: list.replace(WORD, (word) => (word === given ? name : word)),
    }));
    return { ...problemOf(error), repairs };
  }
}
