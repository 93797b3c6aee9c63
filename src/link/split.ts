/**
 * Splits a varying into variables that are wholly live or wholly dead. Each keeps its place.
 *
 *     %v = var out f32x4 @Location(1)       %v_x = var out f32 @Location(1)                    if only x and w
 *                                           %v_yz = var out f32x2 @Location(1) @Component(1)   are live
 *                                           %v_w = var out f32 @Location(1) @Component(3)
 *
 * The cuts depend only on the type and the live cells, so two stages that matched still do. The
 * dead pieces of an input are not declared: what was loaded from them is undefined.
 */

import { type Cell, componentOf, locationOf, type Part, type Varying } from '../analysis/varyings.ts';
import type { Builder } from '../ir/builder.ts';
import { decoration, hasDecoration } from '../ir/decorations.ts';
import type { Instruction } from '../ir/instruction.ts';
import * as Op from '../ir/ops/index.ts';
import { writeMask } from '../ir/pointers.ts';
import { arrayOf, type Type, vectorOf } from '../ir/types.ts';
import { Flag, type Value } from '../ir/value.ts';
import { lanesOf } from '../lowerings/access/places.ts';
import { declareLike, removeWithPaths } from '../passes/variables/variables.ts';
import { setWriteMask } from '../simplify/memory-rewrites.ts';
import { type Access, accessesWithoutCopies } from './accesses.ts';

/** A whole part, or adjacent lanes of a vector. */
interface Piece {
  readonly type: Type;
  readonly firstLane: number;
  /** Undefined for a dead piece of an input. */
  readonly variable: Instruction | undefined;
}

/** Every part that a rigid access reaches must be all live or all dead, and in an input all live. */
export function splitVarying(builder: Builder, varying: Varying, live: ReadonlySet<Cell>): boolean {
  const { root, variable } = varying;
  const staysWhole = variable.type.mode === 'out' ? isUniform(root, live) : root.cells.every((cell) => live.has(cell));
  if (!staysWhole) new Splitter(builder, varying, live).run();
  return !staysWhole;
}

function isUniform({ cells }: Part, live: ReadonlySet<Cell>): boolean {
  return cells.every((cell) => live.has(cell) === live.has(cells[0]));
}

class Splitter {
  private readonly builder: Builder;
  private readonly varying: Varying;
  private readonly live: ReadonlySet<Cell>;
  /** The parts that are not here were taken apart, or lie within one that is. */
  private readonly pieces = new Map<Part, Piece[]>();

  constructor(builder: Builder, varying: Varying, live: ReadonlySet<Cell>) {
    this.builder = builder;
    this.varying = varying;
    this.live = live;
  }

  run(): void {
    const { builder, varying } = this;
    const accesses = accessesWithoutCopies(builder, varying);
    builder.before(varying.variable);
    this.cut(varying.root);
    for (const access of accesses) this.rewrite(access);
    removeWithPaths(varying.variable);
  }

  private cut(part: Part): void {
    const { type, cells } = part;
    if (isUniform(part, this.live)) this.pieces.set(part, [this.declare(part, type, 0, part.name)]);
    else if (type.kind !== 'vector') for (const inner of part.parts) this.cut(inner);
    else {
      // Only a vector that starts a location may run on into the next.
      const starts = [...cells.keys()].filter(
        (lane) =>
          lane === 0 ||
          this.live.has(cells[lane]) !== this.live.has(cells[lane - 1]) ||
          (componentOf(cells[lane]) === 0 && this.live.has(cells[0]) !== this.live.has(cells[lane - 1])),
      );
      const runs = starts.map((first, index) => {
        const end = starts[index + 1] ?? cells.length;
        const name = part.name && first > 0 ? `${part.name}_${'xyzw'.slice(first, end)}` : part.name;
        return this.declare(part, vectorOf(type.scalar, end - first), first, name);
      });
      this.pieces.set(part, runs);
    }
  }

  private declare(part: Part, type: Type, firstLane: number, name: string | undefined): Piece {
    const { variable: original, isArrayed } = this.varying;
    const { mode, element } = original.type;
    const cell = part.cells[firstLane];
    if (mode === 'in' && !this.live.has(cell)) return { type, firstLane, variable: undefined };
    const declared = isArrayed ? arrayOf(type, element.specLength ?? element.count) : type;
    const variable = declareLike(this.builder, original, mode, declared);
    variable.name = name;
    if (hasDecoration(part, 'RelaxedPrecision')) variable.flags |= Flag.Relaxed;
    variable.decorations = [
      ...(type.members.some((field) => hasDecoration(field, 'Location'))
        ? []
        : [decoration('Location', locationOf(cell))]),
      ...(componentOf(cell) === 0 || type.kind === 'struct' ? [] : [decoration('Component', componentOf(cell))]),
      ...part.decorations.filter(({ kind }) => kind !== 'RelaxedPrecision'),
    ];
    this.builder.module.entryPoints[0].interface.push(variable);
    return { type, firstLane, variable };
  }

  private rewrite(access: Access): void {
    const { builder } = this;
    const { user, operand, vertex, path, rest, lane } = access;
    builder.replacing(user);
    let part = this.varying.root;
    let depth = 0;
    while (depth < path.length && !this.pieces.has(part)) part = part.parts[path[depth++]];
    const pieces = this.pieces.get(part);
    const piece = pieces?.length === 1 ? pieces[0] : pieces?.findLast(({ firstLane }) => firstLane <= (lane ?? -1));
    if (piece?.variable !== undefined) {
      const below = path.slice(depth).map((index) => builder.constants.i32(index));
      const within = lane === undefined ? rest : [builder.constants.i32(lane - piece.firstLane)];
      const steps = piece.type.isScalar ? vertex : [...vertex, ...below, ...within];
      user.setOperand(operand, builder.access(piece.variable, steps));
    } else if (piece !== undefined) {
      user.replaceWith(builder.constants.undef(user.type));
    } else if (user.op === Op.Load) {
      user.replaceWith(this.load(part, vertex));
    } else {
      this.store(part, vertex, user.operands[1], part.type.kind === 'vector' ? writeMask(user) : -1);
      user.remove();
    }
  }

  private load(part: Part, vertex: readonly Value[]): Value {
    const { builder } = this;
    const pieces = this.pieces.get(part);
    const values =
      pieces?.map(({ type, variable }) =>
        variable === undefined ? builder.constants.undef(type) : builder.load(builder.access(variable, vertex)),
      ) ?? part.parts.map((inner) => this.load(inner, vertex));
    return pieces?.length === 1 ? values[0] : builder.construct(part.type, values);
  }

  private store(part: Part, vertex: readonly Value[], value: Value, mask: number): void {
    const { builder } = this;
    const pieces = this.pieces.get(part);
    if (pieces === undefined) {
      for (const [index, inner] of part.parts.entries()) this.store(inner, vertex, builder.extract(value, [index]), -1);
      return;
    }
    for (const { type, firstLane, variable } of pieces) {
      const lanes = (mask >> firstLane) & ((1 << type.lanes) - 1);
      if (lanes === 0) continue;
      const pointer = builder.access(variable as Instruction, vertex);
      setWriteMask(builder.store(pointer, lanesOf(builder, value, firstLane, type.lanes)), lanes);
    }
  }
}
