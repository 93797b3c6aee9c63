/**
 * Replaces a vertex shader with the geometry shader that hands its outputs on unchanged, for a
 * pipeline that needs the stage and was given none. Adjacent vertices are dropped.
 */
import { type BuiltIn, type DecorationKind, decoration, hasDecoration } from '../../ir/decorations.ts';
import { BurnishError } from '../../ir/error.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { type EntryPoint, Func } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { arrayOf, VOID } from '../../ir/types.ts';
import { modulePass } from '../../passes/pass.ts';
import { builtInsOf, type Port, Stage } from './stage.ts';

interface Primitive {
  readonly input: DecorationKind;
  readonly output: DecorationKind;
  readonly verticesIn: number;
  readonly emitted: readonly number[];
}

const WITH_NEIGHBOURS: Primitive = {
  input: 'InputTrianglesAdjacency',
  output: 'OutputTriangleStrip',
  verticesIn: 6,
  emitted: [0, 2, 4],
};

const PRIMITIVES: Readonly<Record<string, Primitive>> = {
  points: { input: 'InputPoints', output: 'OutputPoints', verticesIn: 1, emitted: [0] },
  lines: { input: 'InputLines', output: 'OutputLineStrip', verticesIn: 2, emitted: [0, 1] },
  triangles: { input: 'Triangles', output: 'OutputTriangleStrip', verticesIn: 3, emitted: [0, 1, 2] },
  'lines-adjacency': { input: 'InputLinesAdjacency', output: 'OutputLineStrip', verticesIn: 4, emitted: [1, 2] },
  'triangles-adjacency': WITH_NEIGHBOURS,
  'triangle-strip-adjacency': WITH_NEIGHBOURS,
};

export const passthroughGs = modulePass(
  {
    name: 'passthrough-gs',
    summary: 'Replaces a vertex shader with the geometry shader that hands its outputs on unchanged.',
    defaults: { primitive: 'triangles' as string },
    choices: { primitive: Object.keys(PRIMITIVES) },
  },
  ({ module }, { primitive }) => {
    const sources = module.entryPoints.filter(({ stage }) => stage === 'Vertex' || stage === 'TessellationEvaluation');
    if (sources.length !== 1) {
      throw new BurnishError(
        `passthrough-gs needs one vertex or tessellation evaluation shader, and found ${sources.length}`,
      );
    }
    const source = new Stage(module, sources[0]);
    const ports = writtenPorts(source);
    const outputs = [...new Set(ports.map(({ variable }) => variable))];
    const entry = geometryEntry(source.entry, PRIMITIVES[primitive], outputs);

    for (const { body } of module.functions) body.removeFrom(body.first);
    for (const variable of module.variables().reverse()) if (!outputs.includes(variable)) variable.remove();
    module.functions = [entry.func];
    module.entryPoints = [entry];
    module.capabilities.add('Geometry');
    copyVertices(new Stage(module, entry), ports, PRIMITIVES[primitive]);
    return true;
  },
);

const PER_VERTEX: readonly BuiltIn[] = ['Position', 'PointSize', 'ClipDistance', 'CullDistance'];
const OF_A_PLACE: readonly DecorationKind[] = ['Location', 'Component', 'BuiltIn'];

function writtenPorts(source: Stage): Port[] {
  return source.variables('out').flatMap((variable): Port[] => {
    const builtIns = builtInsOf(variable);
    if (builtIns.length === 0) return [{ variable, path: [], type: variable.type.element }];
    const written = builtIns.filter((port) => source.uses(port));
    for (const { name } of written) {
      if (!PER_VERTEX.includes(name)) source.refuse(`a geometry shader cannot read its output ${name}`);
      if (name === 'PointSize') source.module.capabilities.add('GeometryPointSize');
    }
    return written;
  });
}

/** Transform feedback captures the last of these stages, so it moves here. */
function geometryEntry(source: EntryPoint, { input, output, emitted }: Primitive, outputs: Instruction[]): EntryPoint {
  const modes = [
    decoration(input),
    decoration('Invocations', 1),
    decoration(output),
    decoration('OutputVertices', emitted.length),
  ];
  if (hasDecoration(source, 'Xfb')) modes.push(decoration('Xfb'));
  return {
    stage: 'Geometry',
    name: source.name,
    func: new Func('main', VOID),
    decorations: modes,
    interface: [...outputs],
  };
}

function copyVertices(stage: Stage, ports: readonly Port[], { verticesIn, emitted }: Primitive): void {
  const inputs = new Map<Instruction, Port>();
  for (const variable of [...stage.entry.interface]) {
    const { name, type, decorations } = variable;
    const place = decorations.filter(({ kind }) => OF_A_PLACE.includes(kind));
    inputs.set(variable, stage.declare('in', arrayOf(type.element, verticesIn), name && `${name}_in`, place));
  }
  stage.atEnd(stage.entry.func.body);
  for (const vertex of emitted) {
    for (const port of ports) {
      stage.emit(Op.Copy, [
        stage.pointer(port),
        stage.pointer(inputs.get(port.variable) as Port, vertex, ...port.path),
      ]);
    }
    stage.emit(Op.EmitVertex, []);
  }
  stage.emit(Op.EndPrimitive, []);
  stage.emit(Op.Return, []);
}
