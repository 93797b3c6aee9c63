/**
 * Counts the vertices that a geometry shader emits, for hardware that must be told where each goes.
 *
 *     emit_vertex          %n = load %count
 *                          if (ult %n, MAX) { emit_vertex_with_counter<0> %n; store %count, (iadd %n, 1) }
 *     return               set_vertex_count<0> (load %count); return
 *
 * Each stream has its own count. Points need no `end_primitive`.
 */
import { type GeometryInfo, geometryOf } from '../../analysis/execution-modes.ts';
import { Builder } from '../../ir/builder.ts';
import { constantIndex } from '../../ir/constants.ts';
import { BurnishError } from '../../ir/error.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { EntryPoint } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { I32 } from '../../ir/types.ts';
import { calleesFirst, someInstruction, walk } from '../../ir/walk.ts';
import { modulePass } from '../../passes/pass.ts';
import { declareState } from '../access/state.ts';

export const gsIntrinsics = modulePass(
  { name: 'gs-intrinsics', summary: 'Gives the vertices and primitives of a geometry shader explicit counters.' },
  ({ module }) => {
    const entries = module.entryPoints.filter(
      ({ stage, func }) => stage === 'Geometry' && !someInstruction(func.body, ({ op }) => op === Op.SetVertexCount),
    );
    const emissions = entries.map(emissionsOf);
    if (new Set(emissions.flat()).size < emissions.flat().length)
      throw new BurnishError('gs-intrinsics cannot count for geometry entry points that emit from one function');
    let progress = false;
    for (const [index, entry] of entries.entries())
      if (count(new Builder(module), entry, emissions[index])) progress = true;
    return progress;
  },
);

function emissionsOf(entry: EntryPoint): Instruction[] {
  const found: Instruction[] = [];
  for (const func of calleesFirst([entry.func]))
    walk(func.body, (inst) => (inst.op === Op.EmitVertex || inst.op === Op.EndPrimitive) && found.push(inst));
  return found;
}

function streamOf({ operands: [stream] }: Instruction): number {
  const known = stream === undefined ? 0 : constantIndex(stream);
  if (known === undefined) throw new BurnishError('gs-intrinsics needs each stream to be a plain constant');
  return known;
}

function count(builder: Builder, entry: EntryPoint, emissions: readonly Instruction[]): boolean {
  const { verticesOut, outputPrimitive } = geometryOf(entry) as GeometryInfo;
  const returns: Instruction[] = [];
  walk(entry.func.body, (inst) => inst.op === Op.Return && returns.push(inst));
  if (emissions.length + returns.length === 0) return false;

  const counters = new Map<number, Instruction>();
  for (const stream of new Set([0, ...emissions.map(streamOf)]))
    counters.set(
      stream,
      declareState(builder, [entry.func], `vertex_count_${stream}`, I32, () => builder.constants.i32(0)),
    );
  for (const emission of emissions) {
    const stream = streamOf(emission);
    const counter = counters.get(stream) as Instruction;
    builder.replacing(emission);
    if (emission.op === Op.EmitVertex) emitIfRoom(builder, stream, counter, verticesOut);
    else if (outputPrimitive !== 'OutputPoints')
      builder.emit(Op.EndPrimitiveWithCounter, [builder.load(counter)], [stream]);
    emission.remove();
  }
  for (const exit of returns) {
    builder.replacing(exit);
    for (const [stream, counter] of counters) builder.emit(Op.SetVertexCount, [builder.load(counter)], [stream]);
  }
  return true;
}

function emitIfRoom(builder: Builder, stream: number, counter: Instruction, limit: number): void {
  const emitted = builder.load(counter);
  const guard = builder.if(builder.emit(Op.ULt, [emitted, builder.constants.i32(limit)]));
  builder.atEnd(guard.regions[0]).emit(Op.EmitVertexWithCounter, [emitted], [stream]);
  builder.store(counter, builder.emit(Op.IAdd, [emitted, builder.constants.i32(1)]));
  for (const arm of guard.regions) builder.atEnd(arm).jump(guard.target);
}
