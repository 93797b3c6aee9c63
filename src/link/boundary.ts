/** Shrinks the interface between two consecutive stages to the cells that must cross it. */

import { isLowered } from '../analysis/driver-state.ts';
import { componentsOf } from '../analysis/locations.ts';
import {
  type Cell,
  componentOf,
  isCaptured,
  locationOf,
  type Part,
  type Varying,
  varyingsOf,
} from '../analysis/varyings.ts';
import { Builder } from '../ir/builder.ts';
import { hasDecoration } from '../ir/decorations.ts';
import { isDeclared } from '../ir/pointers.ts';
import { sharesOutputs } from '../ir/stages.ts';
import { DEFAULT_SETTINGS } from '../passes/pass.ts';
import { removeUnusedIoVars } from '../passes/variables/remove-unused-io-vars.ts';
import { using } from '../pipelines/pipeline.ts';
import { runPipeline } from '../pipelines/runner.ts';
import { accessesTo } from './accesses.ts';
import { forwardVaryings } from './forward.ts';
import { cellsRead } from './reads.ts';
import { splitVarying } from './split.ts';
import { kindOf, type Stage } from './stages.ts';

/** Why the stage's inputs or outputs cannot be told cell by cell, if they cannot. */
export function obstacleIn(stage: Stage, mode: 'in' | 'out'): string | undefined {
  for (const variable of stage.module.variables()) {
    if (hasDecoration(variable, 'PassthroughNV')) return 'passes its inputs through';
    if (variable.type.mode !== mode) continue;
    if (isLowered(variable)) return 'has a lowered interface';
    if (!isDeclared(variable, 'Location')) continue;
    if (isDeclared(variable, 'PerViewNV')) return 'has a varying for each view';
    if (componentsOf(variable, kindOf(stage)) === undefined) return 'has a varying whose size can be specialized';
  }
  return undefined;
}

/** The stages must match. Returns those that changed. */
export function shrinkBoundary(producer: Stage, consumer: Stage): Stage[] {
  const outputs = varyingsOf(producer.module, 'out');
  const inputs = varyingsOf(consumer.module, 'in');
  const live = cellsRead(consumer.module, inputs);
  const indivisible = [...outputs, ...inputs].flatMap(indivisibleParts);
  const needed = [
    // Merely declaring such an input makes the shader run once for each sample.
    ...inputs.flatMap(({ root }) => outermost(root, (part) => hasDecoration(part, 'Sample'))).flatMap(cellsIn),
    ...(sharesOutputs(kindOf(producer)) ? cellsRead(producer.module, outputs) : []),
  ];

  const fixed = new Set([...needed, ...indivisible.flatMap(cellsIn)]);
  const forwarded = forwardVaryings(
    { module: producer.module, varyings: outputs },
    { module: consumer.module, varyings: inputs },
    new Set([...live].filter((cell) => !fixed.has(cell))),
  );
  for (const cell of forwarded) live.delete(cell);
  for (const cell of needed) live.add(cell);
  growOver(indivisible, live);

  const changed = new Set<Stage>(forwarded.length > 0 ? [consumer] : []);
  // A captured output stays even if nothing reads it, but then the input may go.
  const captured = outputs.flatMap(({ root }) => outermost(root, isCaptured)).flatMap(cellsIn);
  const kept = new Set([...live, ...captured]);
  growOver(indivisible, kept);
  // An input that stays is cut just as its output is.
  for (const { cells } of inputs.map(({ root }) => root)) {
    if (cells.some((cell) => live.has(cell))) for (const cell of cells) if (kept.has(cell)) live.add(cell);
  }
  if (splitAll(consumer, inputs, live)) changed.add(consumer);
  if (splitAll(producer, outputs, kept)) changed.add(producer);
  if (removeOutputsOutside(producer, kept)) changed.add(producer);
  return [...changed];
}

function cellsIn({ cells }: Part): readonly Cell[] {
  return cells;
}

/** The parts that stay or go as one. */
function indivisibleParts(varying: Varying): Part[] {
  const { variable, root } = varying;
  // Each element of an array of blocks is captured to a buffer of its own, counted from the first.
  if (variable.operands.length > 0 || (root.type.kind === 'array' && isDeclared(variable, 'Offset'))) return [root];
  const rigid = accessesTo(varying).filter(({ isRigid }) => isRigid);
  return [...new Set(rigid.map(({ part }) => part)), ...outermost(root, isCaptured)];
}

function outermost(part: Part, test: (part: Part) => boolean): Part[] {
  return test(part) ? [part] : part.parts.flatMap((inner) => outermost(inner, test));
}

/** Adds all of each part that it has some of. */
function growOver(parts: readonly Part[], cells: Set<Cell>): void {
  for (let size = -1; size !== cells.size; ) {
    size = cells.size;
    for (const part of parts)
      if (part.cells.some((cell) => cells.has(cell))) for (const cell of part.cells) cells.add(cell);
  }
}

function splitAll({ module }: Stage, varyings: readonly Varying[], live: ReadonlySet<Cell>): boolean {
  const builder = new Builder(module);
  return varyings.filter((varying) => splitVarying(builder, varying, live)).length > 0;
}

export function removeOutputsOutside({ module }: Stage, cells: ReadonlySet<Cell>): boolean {
  const used: number[] = [];
  for (const cell of cells) used[locationOf(cell)] |= 1 << componentOf(cell);
  return runPipeline([using(removeUnusedIoVars, { mode: 'out', used })], { ...DEFAULT_SETTINGS, module });
}
