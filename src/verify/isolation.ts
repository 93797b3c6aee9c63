/**
 * Lets one invocation of a workgroup run without the others. Shared memory then starts with
 * generated contents, which stand for whatever they would have written there.
 */
import type { Instruction } from '../ir/instruction.ts';
import type { Module } from '../ir/module.ts';
import type { Type } from '../ir/types.ts';

/** Names for the shared variables of both modules, under which twins get the same contents. Undefined if one has no twin. */
export function sharedNamesOf(before: Module, after: Module): ReadonlyMap<Instruction, string> | undefined {
  const [old, current] = [before, after].map((module) =>
    module.variables().filter((variable) => variable.type.mode === 'shared' && variable.hasUses()),
  );
  // Without names, all of one shape get the same contents.
  const namings = [
    (variable: Instruction) => `${variable.name}: ${shapeOf(variable.type.element)}`,
    (variable: Instruction) => shapeOf(variable.type.element),
  ];
  const nameOf = namings.find((naming) =>
    current.every((variable) => old.some((twin) => naming(twin) === naming(variable))),
  );
  if (nameOf === undefined || current.length === 0) return undefined;
  return new Map([...old, ...current].map((variable) => [variable, `shared ${nameOf(variable)}`]));
}

function shapeOf(type: Type): string {
  if (type.kind === 'struct') return `{${type.members.map((field) => shapeOf(field.type))}}`;
  return type.isComposite ? `${shapeOf(type.element)}[${type.count}]` : `${type.kind}${type.width}`;
}
