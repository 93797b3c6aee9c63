/** Joins the interpreter's stages: what one leaves in its outputs is what the next finds in its inputs. */
import {
  componentOf,
  interpolationOf,
  isCaptured,
  leavesByCell,
  locationOf,
  type Part,
  varyingsOf,
} from '../analysis/varyings.ts';
import { type Bits, floatFormat } from '../ir/bits.ts';
import type { BuiltIn, DecorationKind } from '../ir/decorations.ts';
import type { Module } from '../ir/module.ts';
import * as Op from '../ir/ops/index.ts';
import type { Type } from '../ir/types.ts';
import { fraction, hashText, mix } from './inputs/hash.ts';
import { Abandoned } from './interpreter/abandoned.ts';
import { CellMemory } from './interpreter/memory.ts';
import type { Subject } from './interpreter/run.ts';
import { Run } from './interpreter/run.ts';
import { locationAddress, VERTEX_STRIDE } from './interpreter/slots.ts';
import type { Feed, Thread } from './interpreter/thread.ts';

/** One vertex's outputs, by their address within it. */
type Vertex = (address: number, type: Type) => Bits | undefined;

const PER_VERTEX_BUILT_INS: ReadonlySet<string> = new Set<BuiltIn>([
  'Position',
  'PointSize',
  'ClipDistance',
  'CullDistance',
]);
const TRIANGLE = hashText('triangle');
/** How far the weights of one fragment of a quad are from the next one's. */
const WEIGHT_STEP = 1 / 128;

/** Makes `consumer` run on what `producer` makes of the same input. */
export function fedBy(producer: Subject, consumer: Subject): Subject {
  const { stageSlots } = consumer.program;
  const isFragment = consumer.entry?.stage === 'Fragment';
  const interpolations = new Map<number, readonly DecorationKind[]>();
  for (const [address, leaf] of leavesByAddress(consumer.program.module, 'in')) {
    interpolations.set(address, interpolationOf(leaf));
  }
  // A launch for quads has four invocations, each with inputs of its own.
  const several = { ...producer, cooperation: { ...producer.cooperation, quads: true }, finish: undefined };

  const prepare = (run: Run, stepLimit: number): Feed => {
    const earlier = new Run(several, run.inputs, stepLimit, { floats: run.floats });
    run.steps += earlier.steps;
    run.route = earlier.route;
    if (earlier.abandoned !== undefined) throw new Abandoned(`follows a stage that ${earlier.abandoned}`);
    const vertices = verticesOf(earlier);
    if (vertices.length === 0) throw new Abandoned('gets no vertex');
    return (invocation, address, type, generated) => {
      const { vertex, name } = stageSlots.at(address);
      if (name !== undefined && (isFragment || !PER_VERTEX_BUILT_INS.has(name))) return generated();
      const within = address % VERTEX_STRIDE;
      const interpolation = interpolations.get(within) ?? [];
      const first = isFragment && !earlier.launch.sharesOutputs ? run.inputs.hash(TRIANGLE) : 0;
      const at = (corner: number): Bits | undefined => vertices[(first + corner) % vertices.length](within, type);
      if (!isFragment || interpolation.includes('PerVertexKHR')) return at(vertex);
      if (type.kind !== 'float' || interpolation.includes('Flat') || interpolation.includes('PerPrimitiveEXT'))
        return at(0);
      return interpolate([at(0), at(1), at(2)], type, weightsOf(invocation, interpolation));
    };
  };
  return { ...consumer, prepare };
}

/** Leaves out of the outcome the outputs that only the next stage sees. */
export function withPrivateVaryings(subject: Subject): Subject {
  const { module, stageSlots } = subject.program;
  const outputs = leavesByAddress(module, 'out');
  const isPublic = (address: number): boolean => {
    const leaf = outputs.get(address % VERTEX_STRIDE);
    return leaf === undefined ? stageSlots.at(address).name !== undefined : isCaptured(leaf);
  };
  const finish = ({ observed }: Run): void => {
    for (const [name, memory] of observed) {
      if (memory.describe !== stageSlots.describe) continue;
      const shown = new CellMemory(stageSlots.describe);
      for (const [address, type] of memory.written) {
        if (isPublic(address)) shown.write(address, type, memory.read(address, type));
      }
      observed.set(name, shown);
    }
  };
  return { ...subject, finish };
}

function leavesByAddress(module: Module, mode: 'in' | 'out'): Map<number, Part> {
  const leaves = [...leavesByCell(varyingsOf(module, mode))];
  return new Map(leaves.map(([cell, leaf]) => [locationAddress(locationOf(cell)) + componentOf(cell), leaf]));
}

function verticesOf({ program, launch, observed, invocations, storage }: Run): Vertex[] {
  if (launch.sharesOutputs) {
    const outputs = storage.outputsOf(invocations[0]);
    const count = [...outputs.written.keys()].reduce(
      (most, address) => Math.max(most, program.stageSlots.at(address).vertex + 1),
      1,
    );
    return Array.from(
      { length: count },
      (_, vertex) => (address, type) => outputs.read(vertex * VERTEX_STRIDE + address, type) as Bits | undefined,
    );
  }
  const memories =
    launch.stage === 'Geometry'
      ? [...observed].filter(([name]) => name.endsWith(`(${Op.EmitVertex.name})`)).map(([, memory]) => memory)
      : invocations.map((invocation) => storage.outputsOf(invocation));
  return memories.map((memory) => (address, type) => memory.read(address, type) as Bits | undefined);
}

/** Of the second and third vertex. Each kind of interpolation has its own. */
function weightsOf({ index, run }: Thread, interpolation: readonly DecorationKind[]): number[] {
  const key = hashText(interpolation.join());
  return [0, 1].map(
    (axis) => fraction(run.inputs.hash(mix(key, axis))) / 3 + WEIGHT_STEP * (1 + ((index >> axis) & 1)),
  );
}

function interpolate(corners: readonly (Bits | undefined)[], type: Type, [u, v]: readonly number[]): Bits | undefined {
  if (corners.includes(undefined)) return undefined;
  if (corners.every((bits) => bits === corners[0])) return corners[0];
  const { decode, encode } = floatFormat(type.width);
  const [a, b, c] = (corners as Bits[]).map((bits) => decode(bits));
  return encode((1 - u - v) * a + u * b + v * c);
}
