/** What can be told of one pointer, or of one access through it, without looking at the code around. */
import { constantIndex } from './constants.ts';
import {
  type BuiltIn,
  builtInOf,
  type Decoration,
  type DecorationKind,
  decoration,
  hasDecoration,
  NONE,
} from './decorations.ts';
import { type Instruction, producedBy } from './instruction.ts';
import * as Op from './ops/index.ts';
import { isMergeable, type Member, type Type } from './types.ts';
import { Flag, PARAM_QUALIFIERS, type Value } from './value.ts';

/** Where a path starts: a variable, or a pointer of unknown origin such as a parameter or an address. */
export function rootOf(pointer: Value): Value {
  let root = pointer;
  while (root.op === Op.Access) root = (root as Instruction).operands[0];
  return root;
}

/** The same, through any views of a raw buffer. */
export function originOf(pointer: Value): Value {
  const root = rootOf(pointer);
  return root.op === Op.BufferView || root.op === Op.BufferCast ? originOf((root as Instruction).operands[0]) : root;
}

export function variableOf(pointer: Value): Instruction | undefined {
  return producedBy(rootOf(pointer), Op.Variable);
}

/** Whether an index into what the pointer leads to chooses a descriptor. */
export function isDescriptorArray({ type: { mode, element } }: Value): boolean {
  if (element.kind !== 'array' || (mode !== 'handle' && mode !== 'ubo' && mode !== 'ssbo')) return false;
  // WebGL's loose uniforms are data.
  if (mode === 'handle') return !isMergeable(element);
  // Some compilers give every array a stride.
  return (
    element.stride === 0 || element.element.decorations.some(({ kind }) => kind === 'Block' || kind === 'BufferBlock')
  );
}

/** Whether `steps` that were taken into a copy of this memory may be taken into it. Push constants need uniform indices. */
export function acceptsSteps(pointer: Value, steps: readonly Value[]): boolean {
  return pointer.type.mode !== 'push' || steps.every(({ op }) => op.isConstant);
}

/** Whether a path into a buffer picks a column of a row-major matrix by a run-time index, which naga refuses. */
export function picksRowMajorColumn(root: Value, steps: readonly Value[]): boolean {
  let type = root.type.element;
  let isRowMajor = false;
  for (const step of steps) {
    const index = constantIndex(step);
    if (type.kind === 'matrix') return isRowMajor && index === undefined;
    if (type.kind === 'struct') isRowMajor = hasDecoration(type.members[index as number], 'RowMajor');
    type = type.part(index ?? 0);
  }
  return false;
}

/** What a variable or a parameter that points to this type has to say: that a device address held there may alias. */
export function addressAliasing(type: Type): readonly Decoration[] {
  if (type.kind === 'array') return addressAliasing(type.element);
  return type.mode === 'global' ? [decoration('AliasedPointer')] : NONE;
}

/** The indices that lead from the root to the pointer. */
export function stepsOf(pointer: Value): readonly Value[] {
  if (pointer.op !== Op.Access) return NONE;
  const { operands } = pointer as Instruction;
  return operands[0].op === Op.Access ? [...stepsOf(operands[0]), ...operands.slice(1)] : operands.slice(1);
}

/** The numbers that `steps` into `type` stand for, up to the first that is not a constant within range. */
export function constantPrefix(type: Type, steps: readonly Value[]): number[] {
  const indices = new Array<number>(steps.length);
  let count = 0;
  for (let part = type; count < steps.length; part = part.part(indices[count++])) {
    const index = constantIndex(steps[count]);
    if (index === undefined || index >= part.count) break;
    indices[count] = index;
  }
  return count === steps.length ? indices : indices.slice(0, count);
}

/** The declared type that `steps` into `type` lead to. */
export function typeAt(type: Type, steps: readonly Value[]): Type {
  return steps.reduce((whole, step) => whole.part(constantIndex(step) ?? 0), type);
}

/** The innermost member of a struct that the pointer's path goes through. */
export function lastMemberOf(pointer: Value): Member | undefined {
  let member: Member | undefined;
  let type = rootOf(pointer).type.element;
  for (const step of stepsOf(pointer)) {
    const index = constantIndex(step) ?? 0;
    member = type.members[index] ?? member;
    type = type.part(index);
  }
  return member;
}

/** The composite that the pointer's last step goes into. */
export function parentType(pointer: Value): Type | undefined {
  if (pointer.op !== Op.Access) return undefined;
  const { operands } = pointer as Instruction;
  if (operands.length === 1) return parentType(operands[0]);
  let type = operands[0].type.element;
  for (let i = 1; i < operands.length - 1; i++) type = type.part(constantIndex(operands[i]) ?? 0);
  return type;
}

/** The vector that the pointer selects one lane of, if it does. */
export function vectorAround(pointer: Value): Type | undefined {
  const parent = pointer.type.element.isScalar ? parentType(pointer) : undefined;
  return parent?.kind === 'vector' ? parent : undefined;
}

/** The lane that the pointer selects, if that is a constant within the vector. */
export function laneOf(pointer: Value): number | undefined {
  const vector = vectorAround(pointer);
  if (vector === undefined) return undefined;
  const { operands } = pointer as Instruction;
  if (operands.length === 1) return laneOf(operands[0]);
  const lane = constantIndex(operands[operands.length - 1]);
  return lane !== undefined && lane < vector.lanes ? lane : undefined;
}

/** A mask with a bit for each lane. What is not a vector has one. */
export function allLanes(type: Type): number {
  return (1 << type.lanes) - 1;
}

/** The lanes of its destination that a store or copy writes. */
export function writeMask(write: Instruction): number {
  return write.literals.length > 0 ? write.literals[0] : allLanes(write.operands[0].type.element);
}

/** The lanes of a vector that a store writes, whether its pointer leads to the vector or to one lane. */
export function lanesWritten(store: Instruction): number {
  const lane = laneOf(store.operands[0]);
  return lane === undefined ? writeMask(store) : 1 << lane;
}

/**
 * The paths into a variable, each before its users, and the loads, stores and copies through them.
 * Undefined if the address escapes to anything else, another module included, or an access must stay as it is.
 */
export function accessesOf(variable: Value): Instruction[] | undefined {
  if (variable.op === Op.Variable && hasDecoration(variable as Instruction, 'LinkageAttributes')) return undefined;
  const found: Instruction[] = [];
  return collectAccesses(variable, found) ? found : undefined;
}

function collectAccesses(pointer: Value, found: Instruction[]): boolean {
  for (let use = pointer.firstUse; use !== undefined; use = use.next) {
    const { user } = use;
    const isAddress = use.index === 0 && (user.op === Op.Load || user.op === Op.Store || user.op === Op.Access);
    if (!(isAddress || user.op === Op.Copy) || user.has(Flag.Pinned | Flag.Volatile)) return false;
    found.push(user);
    if (user.op === Op.Access && !collectAccesses(user, found)) return false;
  }
  return true;
}

/** Whether a load, store or copy may be merged with another or dropped: nobody else is promised to see it. */
export function isPlainAccess(access: Instruction): boolean {
  if (access.has(Flag.Pinned | Flag.Volatile)) return false;
  for (const { kind } of access.decorations) if (kind !== 'Aligned' && kind !== 'Nontemporal') return false;
  return isPlainMemory(access.operands[0]) && (access.op !== Op.Copy || isPlainMemory(access.operands[1]));
}

function isPlainMemory(pointer: Value): boolean {
  const { mode } = pointer.type;
  // A variable pointer may lead to any buffer, however that is declared.
  if (mode === 'ssbo' && rootOf(pointer).op !== Op.Variable) return false;
  return mode === 'function' || !(isDeclared(pointer, 'Volatile') || isDeclared(pointer, 'Coherent'));
}

/** Built-in inputs that a demote, a reported intersection or a ray call can change. */
const CHANGING_INPUTS = new Set<BuiltIn | undefined>([
  'HelperInvocation',
  'RayTmaxKHR',
  'SubgroupSize',
  'SubgroupLocalInvocationId',
  'SubgroupEqMask',
  'SubgroupGeMask',
  'SubgroupGtMask',
  'SubgroupLeMask',
  'SubgroupLtMask',
  'SMIDNV',
  'WarpIDNV',
  'WarpIDARM',
]);

export function isChangingInput(builtIn: BuiltIn | undefined): boolean {
  return CHANGING_INPUTS.has(builtIn);
}

/** Whether the memory holds one value for as long as an invocation runs. */
export function isReadOnly(pointer: Value): boolean {
  const { mode } = pointer.type;
  if (mode === 'handle' || mode === 'push' || mode === 'ShaderRecordBufferKHR') return true;
  if (mode !== 'in' && mode !== 'ubo') return false;
  const variable = variableOf(pointer);
  if (variable === undefined || isDeclared(variable, 'Volatile')) return false;
  return mode === 'ubo' || !isChangingInput(builtInOf(variable));
}

const memberQualifiers = new WeakMap<Type, ReadonlySet<string>>();

/** Whether the pointer's root, or any member within it, has a qualifier such as `Volatile` or `Coherent`. */
export function isDeclared(pointer: Value, qualifier: DecorationKind): boolean {
  let root = rootOf(pointer);
  while (root.op === Op.PtrAccess) root = rootOf((root as Instruction).operands[0]);
  if (root.op === Op.Variable) {
    if (hasDecoration(root as Instruction, qualifier)) return true;
  } else if (root.op === Op.Param && root.has(PARAM_QUALIFIERS.get(qualifier) ?? 0)) return true;
  return root.type.element.isAggregate && qualifiersWithin(root.type.element).has(qualifier);
}

function qualifiersWithin(type: Type): ReadonlySet<string> {
  if (type.kind === 'array') return qualifiersWithin(type.element);
  let found = memberQualifiers.get(type);
  if (found === undefined) {
    const kinds = new Set<string>();
    for (const field of type.members) {
      for (const { kind } of field.decorations) kinds.add(kind);
      if (field.type.isAggregate) for (const kind of qualifiersWithin(field.type)) kinds.add(kind);
    }
    found = kinds;
    memberQualifiers.set(type, found);
  }
  return found;
}
