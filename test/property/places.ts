/** Random places in memory, all in bounds and written before, and loads of them. */
import { Feature } from '../../src/ir/features.ts';
import * as Op from '../../src/ir/ops/index.ts';
import { I32, type Type } from '../../src/ir/types.ts';
import { Flag, type Value } from '../../src/ir/value.ts';
import type { Scope } from './scope.ts';

export function indexBelow(scope: Scope, limit: number): Value {
  const { dice } = scope;
  if (dice.chance(0.65)) return scope.number(I32, dice.below(limit));
  const known = scope.values.filter((value) => value.type === I32).slice(-4);
  const index = dice.recent(known);
  const isPowerOfTwo = (limit & (limit - 1)) === 0;
  if (dice.chance(0.4)) return scope.emit(Op.UMod, index, scope.number(I32, limit));
  return scope.emit(isPowerOfTwo ? Op.IAnd : Op.UMin, index, scope.number(I32, limit - 1));
}

export function isBuffer({ type: { mode } }: Value): boolean {
  return mode === 'ssbo' || mode === 'global';
}

function isWritable({ world }: Scope, pointer: Value): boolean {
  return isBuffer(pointer) ? world.stage === 'single' : ['function', 'private', 'out'].includes(pointer.type.mode);
}

/** A block, or an array of them, is no value. */
function isBlock(type: Type): boolean {
  return (type.kind === 'array' ? type.element : type).decorations.length > 0;
}

function holds(whole: Type, type: Type): boolean {
  if (whole.signless === type) return true;
  return whole.kind === 'struct'
    ? whole.members.some((field) => holds(field.type, type))
    : whole.isComposite && holds(whole.element, type);
}

/** A pointer to something of the type, or to anything at all. */
export function place(scope: Scope, type: Type | undefined, isFit = (_: Value) => true): Value | undefined {
  const { dice } = scope;
  const leadsOn = (inner: Type): boolean => type === undefined || holds(inner, type);
  const roots = scope.pointers.filter((root) => isFit(root) && leadsOn(root.type.element));
  if (roots.length === 0) return undefined;
  const root = dice.recent(roots);
  const steps: Value[] = [];
  let reached = root.type.element;
  const goesOn = (): boolean =>
    type === undefined ? reached.isComposite && (isBlock(reached) || dice.chance(0.7)) : reached.signless !== type;
  while (goesOn()) {
    const members = reached.members.flatMap((field, index) => (leadsOn(field.type) ? [index] : []));
    const index = reached.kind === 'struct' ? dice.pick(members) : 0;
    steps.push(reached.kind === 'struct' ? scope.number(I32, index) : indexBelow(scope, reached.count));
    reached = reached.part(index);
  }
  if (steps.length === 0) return root;
  const pointer = dice.chance(0.1)
    ? scope.builder.emit(Op.Access, [root, ...steps])
    : scope.builder.access(root, steps);
  return dice.chance(0.4) ? scope.offer(pointer) : pointer;
}

export function writablePlace(scope: Scope, type?: Type): Value | undefined {
  return place(scope, type, (root) => isWritable(scope, root));
}

export function loadOf(scope: Scope, type?: Type): Value | undefined {
  const pointer = place(scope, type);
  if (pointer === undefined) return undefined;
  const load = scope.builder.load(pointer);
  if (pointer.type.mode === 'ssbo' && scope.dice.chance(0.02)) load.flags |= Flag.Volatile;
  const plain = scope.world.composites.find(({ name }) => `Laid${name}` === load.type.name);
  const canConvert = plain !== undefined && scope.world.module.mayUse(Feature.LogicalCopies);
  if (canConvert) scope.emitAs(plain, Op.CopyLogical, load);
  return scope.offer(load);
}
