/** What can be told of a pointer from its root alone. */
import { builtInOf, type Decorated } from '../ir/decorations.ts';
import { type Instruction, producedBy } from '../ir/instruction.ts';
import * as Op from '../ir/ops/index.ts';
import type { Type } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';

/** Where a path starts: a variable, or a pointer of unknown origin such as a parameter or an address. */
export function rootOf(pointer: Value): Value {
  let root = pointer;
  while (root.op === Op.Access) root = (root as Instruction).operands[0];
  return root;
}

export function variableOf(pointer: Value): Instruction | undefined {
  return producedBy(rootOf(pointer), Op.Variable);
}

/** Built-in inputs that a demote, a reported intersection or a ray call can change. */
const CHANGING_INPUTS = /^(HelperInvocation|RayTmax|Subgroup(Size|LocalInvocationId|..Mask)|SMID|WarpID)/;

/** Whether the memory holds one value for as long as an invocation runs. */
export function isReadOnly(pointer: Value): boolean {
  const { mode } = pointer.type;
  if (mode === 'handle' || mode === 'push') return true;
  if (mode !== 'in' && mode !== 'ubo') return false;
  const variable = variableOf(pointer);
  if (variable === undefined || isDeclared(variable, 'Volatile')) return false;
  return mode === 'ubo' || !CHANGING_INPUTS.test(builtInOf(variable) ?? '');
}

const memberQualifiers = new WeakMap<Type, ReadonlySet<string>>();

/** Whether the pointer's root, or any member within it, has a qualifier such as `Volatile` or `Coherent`. */
export function isDeclared(pointer: Value, qualifier: string): boolean {
  const root = rootOf(pointer);
  if (root.op === Op.Variable) {
    for (const { kind } of (root as Instruction).decorations) if (kind === qualifier) return true;
  }
  return root.type.element.isAggregate && qualifiersWithin(root.type.element).has(qualifier);
}

function qualifiersWithin(type: Type): ReadonlySet<string> {
  if (type.kind === 'array') return qualifiersWithin(type.element);
  let found = memberQualifiers.get(type);
  if (found === undefined) {
    const kindsOf = (holder: Decorated): string[] => holder.decorations.map(({ kind }) => kind);
    found = new Set(type.members.flatMap((field) => [...kindsOf(field), ...qualifiersWithin(field.type)]));
    memberQualifiers.set(type, found);
  }
  return found;
}
