/** How a stage uses the parts of its varyings. */

import type { Part, Varying } from '../analysis/varyings.ts';
import type { Builder } from '../ir/builder.ts';
import { constantIndex } from '../ir/constants.ts';
import type { Instruction } from '../ir/instruction.ts';
import * as Op from '../ir/ops/index.ts';
import { isPlainAccess, stepsOf } from '../ir/pointers.ts';
import type { Value } from '../ir/value.ts';
import { expandCopy } from '../simplify/memory-rewrites.ts';

export interface Access {
  readonly user: Instruction;
  /** Which operand of `user` is the pointer. */
  readonly operand: number;
  /** The index of the vertex or primitive, if there is one. */
  readonly vertex: readonly Value[];
  /** The smallest part that holds all that it can reach, and the constant steps to that. */
  readonly part: Part;
  readonly path: readonly number[];
  /** The steps that go on into `part`. */
  readonly rest: readonly Value[];
  /** The one lane of `part` that it reaches. */
  readonly lane: number | undefined;
  /** Whether it needs `part` in one piece: it has a run-time index, or is no plain load, store or copy. */
  readonly isRigid: boolean;
}

export function accessesTo(varying: Varying): Access[] {
  const found: Access[] = [];
  const pointers: Value[] = [varying.variable];
  for (const pointer of pointers) {
    for (let use = pointer.firstUse; use !== undefined; use = use.next) {
      if (use.user.op === Op.Access) pointers.push(use.user);
      else found.push(resolve(varying, use.user, use.index));
    }
  }
  return found;
}

function resolve({ root, isArrayed }: Varying, user: Instruction, operand: number): Access {
  const rest = [...stepsOf(user.operands[operand])];
  const vertex = rest.splice(0, Number(isArrayed));
  const nextIndex = (): number => (rest.length > 0 ? constantIndex(rest[0]) : undefined) ?? Infinity;
  const path: number[] = [];
  let part = root;
  for (let index = nextIndex(); index < part.parts.length; index = nextIndex()) {
    part = part.parts[index];
    path.push(index);
    rest.shift();
  }
  const lane = part.type.kind === 'vector' && nextIndex() < part.type.lanes ? nextIndex() : undefined;
  const isPlain = (user.op === Op.Load || user.op === Op.Store || user.op === Op.Copy) && isPlainAccess(user);
  const isRigid = !isPlain || (isArrayed && vertex.length === 0) || (rest.length > 0 && lane === undefined);
  return { user, operand, vertex, part, path, rest, lane, isRigid };
}

export function mayRead({ user, operand }: Access): boolean {
  return operand > 0 || (user.op !== Op.Store && user.op !== Op.Copy);
}

/** The cells that it reaches, in the order of the scalars that it moves. */
export function cellsOf({ part, lane }: Access): readonly number[] {
  return lane === undefined ? part.cells : [part.cells[lane]];
}

/** The accesses, once the copies among them have become loads and stores. */
export function accessesWithoutCopies(builder: Builder, varying: Varying): Access[] {
  for (const { user, isRigid } of accessesTo(varying)) {
    if (user.op === Op.Copy && !isRigid && !user.isRemoved) expandCopy(builder, user);
  }
  return accessesTo(varying);
}
