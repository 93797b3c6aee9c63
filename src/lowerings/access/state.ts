import type { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Func } from '../../ir/module.ts';
import type { Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';

/**
 * A variable that lasts for an invocation, and is set to `first()` where each of `entries` starts.
 * It is a function variable if it can be, so that `vars-to-ssa` alone removes it.
 */
export function declareState(
  builder: Builder,
  entries: readonly Func[],
  name: string,
  type: Type,
  first: () => Value,
): Instruction {
  const { globals, functions } = builder.module;
  const isLocal = functions.length === 1;
  const variable = isLocal
    ? builder.atStart(functions[0].body).variable('function', type, name)
    : builder.atEnd(globals).variable('private', type, name);
  for (const func of new Set(entries)) (isLocal ? builder : builder.atStart(func.body)).store(variable, first());
  return variable;
}
