/** What a stage stores in each cell of its outputs, as far as that shows two cells equal or one constant. */

import type { Cell, Part, Varying } from '../analysis/varyings.ts';
import { type Constant, type ConstantPool, isConstant } from '../ir/constants.ts';
import { type Instruction, isInstruction } from '../ir/instruction.ts';
import type { Module } from '../ir/module.ts';
import * as Op from '../ir/ops/index.ts';
import { writeMask } from '../ir/pointers.ts';
import { Flag, type Value } from '../ir/value.ts';
import { walk } from '../ir/walk.ts';
import { isGather, laneBehind, WHOLE } from '../simplify/composites/lanes.ts';
import { type Access, accessesTo, cellsOf } from './accesses.ts';

export interface History {
  /** The constant that every store writes. Where none runs the cell is undefined, and so may be that too. */
  readonly constant: Constant | undefined;
  /** Equal for cells that are always given the same values together. */
  readonly key: string;
}

/** A scalar, as the part of a value. */
interface Origin {
  readonly source: Value;
  readonly path: readonly number[];
}

/** Leaves out the cells that are never stored, and those that anything but a plain load or store reaches. */
export function historiesOf(module: Module, outputs: readonly Varying[]): Map<Cell, History> {
  const all = outputs.flatMap(accessesTo);
  const stores = new Map<Instruction, Access>();
  for (const access of all) if (access.user.op === Op.Store && !access.isRigid) stores.set(access.user, access);

  const histories = new Map<Cell, History>();
  // Numbers the runs of instructions that are executed together, with no vertex emitted between them.
  let stretch = 0;
  const record = (inst: Instruction): void => {
    const store = stores.get(inst);
    if (store === undefined) {
      if (!staysInStretch(inst)) stretch++;
      return;
    }
    for (const [cell, path] of scalarsStored(store)) {
      const { source, path: within } = originOf({ source: inst.operands[1], path }, module.constants);
      const earlier = histories.get(cell);
      const isSameConstant = source.op === Op.Constant && (earlier === undefined || earlier.constant === source);
      histories.set(cell, {
        constant: isSameConstant ? (source as Constant) : undefined,
        key: `${earlier?.key ?? ''}${stretch} ${store.vertex[0]?.id} ${source.id} ${within};`,
      });
    }
  };
  for (const func of module.functions) walk(func.body, record);

  for (const { user, part } of all) {
    if (user.op !== Op.Load && !stores.has(user)) for (const cell of part.cells) histories.delete(cell);
  }
  return histories;
}

/** Every region ends in a terminator, so no stretch leaves one. */
function staysInStretch({ op }: Instruction): boolean {
  return op.evaluator !== undefined || op === Op.Access || op === Op.Load || op === Op.Store;
}

/** Each cell, with its path in the value that is stored. */
function scalarsStored(store: Access): [Cell, number[]][] {
  if (store.lane !== undefined) return [[cellsOf(store)[0], []]];
  const scalars = scalarsIn(store.part, []);
  return store.part.type.kind === 'vector' ? scalars.filter((_, lane) => writeMask(store.user) & (1 << lane)) : scalars;
}

export function scalarsIn({ type, cells, parts }: Part, path: number[]): [Cell, number[]][] {
  if (type.kind === 'vector') return cells.map((cell, lane) => [cell, [...path, lane]]);
  return type.isComposite ? parts.flatMap((part, index) => scalarsIn(part, [...path, index])) : [[cells[0], path]];
}

function originOf(scalar: Origin, constants: ConstantPool): Origin {
  let origin = scalar;
  for (let next = behind(origin, constants); next !== undefined; next = behind(origin, constants)) origin = next;
  return origin;
}

function behind({ source, path }: Origin, constants: ConstantPool): Origin | undefined {
  if (isConstant(source) && path.length > 0) return { source: constants.part(source, path[0]), path: path.slice(1) };
  if (!isInstruction(source) || source.has(Flag.Pinned)) return undefined;
  if (source.op === Op.Extract) return { source: source.operands[0], path: [...source.literals, ...path] };
  if (source.op === Op.Construct && source.type.kind !== 'vector')
    return { source: source.operands[path[0]], path: path.slice(1) };
  if (!isGather(source)) return undefined;
  const lane = laneBehind(source, path[0], constants);
  return { source: lane.source, path: lane.index === WHOLE ? [] : [...lane.path, lane.index] };
}
