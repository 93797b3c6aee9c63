/**
 * Lets one invocation of a workgroup run without the others. Shared memory then starts with
 * generated contents, which stand for whatever they would have written there.
 */
import type { Instruction } from '../ir/instruction.ts';
import type { Module } from '../ir/module.ts';
import * as Op from '../ir/ops/index.ts';
import type { Type } from '../ir/types.ts';
import type { SharedRole } from './interpreter/isolated-memory.ts';

/** For the shared variables of both modules. Undefined if one of the second has no twin in the first. */
export function sharedRolesOf(before: Module, after: Module): ReadonlyMap<Instruction, SharedRole> | undefined {
  const [old, current] = [before, after].map((module) =>
    module.variables().filter((variable) => variable.type.mode === 'shared' && variable.hasUses()),
  );
  const nameOf = NAMINGS.find((naming) =>
    current.every((variable) => old.some((twin) => naming(twin) === naming(variable))),
  );
  if (nameOf === undefined || current.length === 0) return undefined;
  const roleOf = (name: string): SharedRole => {
    const [twins, newTwins] = [old, current].map((list) => list.filter((variable) => nameOf(variable) === name));
    const isPaired = twins.length === 1 && newTwins.length === 1;
    return { name: `shared ${name}`, isPaired, hasAtomics: twins.some(feedsAtomic) };
  };
  return new Map([...old, ...current].map((variable) => [variable, roleOf(nameOf(variable))]));
}

/** Without names, all of one shape get the same contents. */
const NAMINGS: readonly ((variable: Instruction) => string)[] = [
  ({ name = 'variable', type }) => `${name}: ${shapeOf(type.element)}`,
  ({ type }) => shapeOf(type.element),
];

function feedsAtomic(pointer: Instruction): boolean {
  return pointer.users().some((user) => Op.ATOMICS.has(user.op) || (user.op === Op.Access && feedsAtomic(user)));
}

function shapeOf(type: Type): string {
  if (type.kind === 'struct') return `{${type.members.map((field) => shapeOf(field.type))}}`;
  return type.isComposite ? `${shapeOf(type.element)}[${type.count}]` : `${type.kind}${type.width}`;
}
