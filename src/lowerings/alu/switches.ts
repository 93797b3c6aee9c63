/** Pass options that each switch on a list of rules. */
import type { Rule } from '../../rules/pattern.ts';

type Tables<Name extends string> = Readonly<Record<Name, readonly Rule[]>>;

export function allOff<Name extends string>(tables: Tables<Name>): Record<Name, boolean> {
  return Object.fromEntries(Object.keys(tables).map((name) => [name, false])) as Record<Name, boolean>;
}

export function rulesSwitchedOn<Name extends string>(
  tables: Tables<Name>,
  options: Partial<Record<Name, boolean>>,
): Rule[] {
  return (Object.keys(tables) as Name[]).flatMap((name) => (options[name] ? tables[name] : []));
}
