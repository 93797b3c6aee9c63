/**
 * Lets the consumer do without the cells that are constant, or equal to another that it reads.
 *
 *     store %a, %x                 %p = load %a
 *     store %b, %x                 %q = load %b        becomes %p
 *     store %c, 1.0                %r = load %c        becomes 1.0
 *
 * Equal outputs give equal inputs only if they have one type, precision and interpolation.
 */
import { type Cell, interpolationOf, leavesByCell, type Part, type Varying } from '../analysis/varyings.ts';
import { Builder } from '../ir/builder.ts';
import type { Constant } from '../ir/constants.ts';
import { hasDecoration } from '../ir/decorations.ts';
import type { Module } from '../ir/module.ts';
import * as Op from '../ir/ops/index.ts';
import { Flag, type Value } from '../ir/value.ts';
import { type Access, accessesWithoutCopies, cellsOf } from './accesses.ts';
import { historiesOf, scalarsIn } from './writes.ts';

export interface Side {
  readonly module: Module;
  readonly varyings: readonly Varying[];
}

/** Makes, at the builder's cursor, the value that stands for a cell of a vertex. */
type Substitute = (vertex: readonly Value[]) => Value;

/** `candidates` are cells that the consumer reads, with no rigid access. Returns those that it no longer needs. */
export function forwardVaryings(producer: Side, consumer: Side, candidates: ReadonlySet<Cell>): Cell[] {
  const builder = new Builder(consumer.module);
  const substitutes = substitutesFor(producer, consumer, candidates, builder);
  for (const varying of consumer.varyings) {
    if (!varying.root.cells.some((cell) => substitutes.has(cell))) continue;
    for (const access of accessesWithoutCopies(builder, varying)) {
      if (!access.isRigid) patchLoad(builder, access, substitutes);
    }
  }
  return [...substitutes.keys()];
}

function substitutesFor(
  producer: Side,
  consumer: Side,
  candidates: ReadonlySet<Cell>,
  builder: Builder,
): Map<Cell, Substitute> {
  const { constants } = builder;
  const histories = historiesOf(producer.module, producer.varyings);
  const [outputs, inputs] = [producer, consumer].map(({ varyings }) => leavesByCell(varyings));
  const relaxed = new Set([...relaxedCells(producer), ...relaxedCells(consumer)]);
  const originals = new Map<string, Substitute>();
  const substitutes = new Map<Cell, Substitute>();
  // With the widest first, a copy of a part of a vector goes and the vector stays whole.
  for (const varying of consumer.varyings.toSorted((a, b) => b.root.cells.length - a.root.cells.length)) {
    for (const [cell, path] of scalarsIn(varying.root, [])) {
      const history = candidates.has(cell) ? histories.get(cell) : undefined;
      if (history === undefined) continue;
      const [output, input] = [outputs.get(cell), inputs.get(cell)] as Part[];
      if (history.constant !== undefined) {
        substitutes.set(cell, () => constants.scalar(input.type.scalar, (history.constant as Constant).bits));
        continue;
      }
      const key = [history.key, interpolationOf(input), hasDecoration(output, 'Invariant'), relaxed.has(cell)].join();
      const original = originals.get(key);
      const steps = path.map((index) => constants.i32(index));
      if (original !== undefined) substitutes.set(cell, original);
      else originals.set(key, (vertex) => builder.load(builder.access(varying.variable, [...vertex, ...steps])));
    }
  }
  return substitutes;
}

function relaxedCells({ varyings }: Side): Cell[] {
  return varyings.flatMap((varying) =>
    [...leavesByCell([varying])]
      .filter(([, leaf]) => varying.variable.has(Flag.Relaxed) || hasDecoration(leaf, 'RelaxedPrecision'))
      .map(([cell]) => cell),
  );
}

function patchLoad(builder: Builder, access: Access, substitutes: ReadonlyMap<Cell, Substitute>): void {
  const { user: load, part, vertex } = access;
  if (!cellsOf(access).some((cell) => substitutes.has(cell))) return;
  let value: Value = builder.replacing(load).load(load.operands[0]);
  const scalars: [Cell, number[]][] = access.lane === undefined ? scalarsIn(part, []) : [[cellsOf(access)[0], []]];
  for (const [cell, path] of scalars) {
    const scalar = substitutes.get(cell)?.(vertex);
    if (scalar !== undefined) value = path.length === 0 ? scalar : builder.emit(Op.Insert, [value, scalar], path);
  }
  load.replaceWith(value);
}
