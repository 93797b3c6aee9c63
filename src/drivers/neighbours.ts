/**
 * Stand-ins for the stages around one that is measured alone. Each reads all that the stage before it gives and writes
 * all that the next one takes, along one chain of arithmetic, so a driver that links them finds nothing to drop or move.
 */
import { type Part, type Varying, varyingsOf } from '../analysis/varyings.ts';
import { writeSpirv } from '../formats/spirv/index.ts';
import { Builder } from '../ir/builder.ts';
import { builtInDecoration, type Decoration, decoration } from '../ir/decorations.ts';
import type { Instruction } from '../ir/instruction.ts';
import { type EntryPoint, Func, Module } from '../ir/module.ts';
import * as Op from '../ir/ops/index.ts';
import { isDeclared } from '../ir/pointers.ts';
import { arrayOf, F32, I32, type Type, VOID, vectorOf } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';
import { PATCH_POINTS, type PipelineStage } from './protocol.ts';

export interface StandIn {
  readonly stage: PipelineStage;
  readonly code: Uint8Array;
}

/** What makes a whole pipeline of an entry point. A vertex stand-in takes one attribute, and a fragment one gives one colour. */
export interface Neighbours {
  readonly before: readonly StandIn[];
  readonly after: readonly StandIn[];
}

const BEFORE: Partial<Record<string, readonly PipelineStage[]>> = {
  TessellationControl: ['Vertex'],
  TessellationEvaluation: ['Vertex', 'TessellationControl'],
  Geometry: ['Vertex'],
  Fragment: ['Vertex'],
};

const AFTER: Partial<Record<string, readonly PipelineStage[]>> = {
  Vertex: ['Fragment'],
  TessellationControl: ['TessellationEvaluation', 'Fragment'],
  TessellationEvaluation: ['Fragment'],
  Geometry: ['Fragment'],
  TaskEXT: ['MeshEXT', 'Fragment'],
  MeshEXT: ['Fragment'],
};

const MODES: Partial<Record<PipelineStage, readonly Decoration[]>> = {
  TessellationControl: [decoration('OutputVertices', PATCH_POINTS)],
  TessellationEvaluation: [decoration('Triangles'), decoration('SpacingEqual'), decoration('VertexOrderCw')],
  MeshEXT: [
    decoration('LocalSize', 1, 1, 1),
    decoration('OutputVertices', 3),
    decoration('OutputPrimitivesEXT', 1),
    decoration('OutputTrianglesEXT'),
  ],
  Fragment: [decoration('OriginUpperLeft')],
};

const PLACEMENT = new Set(['Location', 'Component', 'Patch']);
const TESSELLATION_LEVELS = [
  ['TessLevelOuter', 4],
  ['TessLevelInner', 2],
] as const;
const MOST_PATCH_POINTS = 32;
const F32X4 = vectorOf(F32, 4);

export function neighboursOf(module: Module, entry: EntryPoint): Neighbours {
  const [before = [], after = []] = [BEFORE[entry.stage], AFTER[entry.stage]];
  const [inputs, outputs] = [varyingsOf(module, 'in', entry), varyingsOf(module, 'out', entry)];
  return {
    before: before.map((stage) => new Maker(module, stage).make([], stage === before.at(-1) ? inputs : [])),
    after: after.map((stage) => new Maker(module, stage).make(stage === after[0] ? outputs : [], [])),
  };
}

class Maker {
  private readonly stage: PipelineStage;
  private readonly module = new Module();
  private readonly main = new Func('main', VOID);
  private readonly globals = new Builder(this.module);
  private readonly code = new Builder(this.module).atEnd(this.main.body);
  /** The latest link of the chain. */
  private link: Value = this.module.constants.of(F32, 1);
  private invocation: Value | undefined = undefined;

  constructor({ version, capabilities, extensions }: Module, stage: PipelineStage) {
    this.stage = stage;
    this.module.version = version;
    // The types of the varyings, and the stage itself, may need any of them.
    for (const name of capabilities) if (!name.startsWith('VulkanMemoryModel')) this.module.capabilities.add(name);
    for (const name of extensions) this.module.extensions.add(name);
  }

  make(reads: readonly Varying[], writes: readonly Varying[]): StandIn {
    const { stage, module, main, code } = this;
    this.begin();
    for (const varying of reads) this.readAll(this.declare('in', varying));
    for (const varying of writes) this.writeAll(this.declare('out', varying));
    this.end();
    code.emitAs(VOID, Op.Return, []);
    module.functions = [main];
    const decorations = MODES[stage] ?? [];
    module.entryPoints = [{ stage, name: 'main', func: main, decorations, interface: module.variables() }];
    return { stage, code: writeSpirv(module) };
  }

  /** Gives the chain a start that no compiler knows. */
  private begin(): void {
    const { stage } = this;
    if (stage === 'Vertex') this.readAll(this.variable('in', F32X4, decoration('Location', 0)));
    else if (stage === 'Fragment')
      this.read(this.element(this.variable('in', F32X4, builtInDecoration('FragCoord')), 0));
    else if (stage !== 'MeshEXT') this.readAll(this.perVertex('in', F32X4, builtInDecoration('Position')));
  }

  /** Gives the chain an end that the hardware needs. */
  private end(): void {
    const { stage } = this;
    if (stage === 'Fragment') this.writeAll(this.variable('out', F32X4, decoration('Location', 0)));
    else if (stage !== 'MeshEXT') this.writeAll(this.perVertex('out', F32X4, builtInDecoration('Position')));
    if (stage !== 'TessellationControl') return;
    for (const [name, levels] of TESSELLATION_LEVELS)
      this.writeAll(this.variable('out', arrayOf(F32, levels), builtInDecoration(name), decoration('Patch')));
  }

  /** The other end of a varying. */
  private declare(mode: 'in' | 'out', { variable, root }: Varying): Value {
    const place = variable.decorations.filter(({ kind }) => PLACEMENT.has(kind));
    if (this.stage === 'Fragment' && !isInterpolable(root)) place.push(decoration('Flat'));
    if (isDeclared(variable, 'Patch')) return this.variable(mode, root.type, ...place);
    return this.perVertex(mode, root.type, ...place);
  }

  /** Declares a variable, as an array over a patch where the stage needs that. Returns one vertex's share. */
  private perVertex(mode: 'in' | 'out', type: Type, ...decorations: Decoration[]): Value {
    if (mode === 'in' && this.stage.startsWith('Tessellation'))
      return this.element(this.variable(mode, arrayOf(type, MOST_PATCH_POINTS), ...decorations), 0);
    if (this.stage !== 'TessellationControl') return this.variable(mode, type, ...decorations);
    this.invocation ??= this.code.load(this.variable('in', I32, builtInDecoration('InvocationId')));
    return this.code.access(this.variable(mode, arrayOf(type, PATCH_POINTS), ...decorations), [this.invocation]);
  }

  private readAll(pointer: Value): void {
    for (const scalar of this.scalarsOf(pointer)) this.read(scalar);
  }

  private writeAll(pointer: Value): void {
    for (const scalar of this.scalarsOf(pointer)) this.write(scalar);
  }

  private scalarsOf(pointer: Value): Value[] {
    const { isScalar, count } = pointer.type.element;
    if (isScalar) return [pointer];
    return Array.from({ length: count }, (_, index) => this.scalarsOf(this.element(pointer, index))).flat();
  }

  private read(pointer: Value): void {
    const scalar = this.code.load(pointer);
    const { type } = scalar;
    const number = type === F32 ? scalar : this.code.emitAs(F32, type.kind === 'float' ? Op.F2F : Op.U2F, [scalar]);
    this.link = this.code.emit(Op.FMul, [this.code.emit(Op.Sin, [this.link]), number]);
  }

  private write(pointer: Value): void {
    const type = pointer.type.element;
    const link = this.code.emit(Op.Sin, [this.link]);
    this.link = link;
    this.code.store(
      pointer,
      type === F32 ? link : this.code.emitAs(type, type.kind === 'float' ? Op.F2F : Op.F2S, [link]),
    );
  }

  private element(pointer: Value, index: number): Value {
    return this.code.access(pointer, [this.module.constants.i32(index)]);
  }

  private variable(mode: 'in' | 'out', type: Type, ...decorations: Decoration[]): Instruction {
    const variable = this.globals.variable(mode, type);
    variable.decorations = decorations;
    return variable;
  }
}

function isInterpolable({ type, parts }: Part): boolean {
  return parts.length > 0 ? parts.every(isInterpolable) : type.scalar.kind === 'float' && type.width < 64;
}
