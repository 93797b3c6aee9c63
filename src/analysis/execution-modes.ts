/** What an entry point declares about how it runs. */
import { constantIndex } from '../ir/constants.ts';
import {
  builtInOf,
  type DecorationArgument,
  type DecorationKind,
  decorationNumber,
  findDecoration,
  hasDecoration,
} from '../ir/decorations.ts';
import type { EntryPoint, Module } from '../ir/module.ts';
import * as Op from '../ir/ops/index.ts';
import { hasWorkgroups } from '../ir/stages.ts';

/** Three numbers, of which one that can be specialized is undefined. */
export type Extent = readonly (number | undefined)[];

export interface GeometryInfo {
  readonly inputPrimitive: DecorationKind | undefined;
  readonly verticesIn: number;
  readonly outputPrimitive: DecorationKind | undefined;
  /** The most that one invocation emits. */
  readonly verticesOut: number;
  readonly invocations: number;
}

/** The execution modes of a node in a work graph. */
export interface NodeModes {
  readonly shaderIndex: number | undefined;
  readonly maxRecursion: number | undefined;
  readonly staticWorkgroups: Extent | undefined;
  readonly maxWorkgroups: Extent | undefined;
  readonly isCoalescing: boolean;
}

const VERTICES_IN: readonly (readonly [primitive: DecorationKind, vertices: number])[] = [
  ['InputPoints', 1],
  ['InputLines', 2],
  ['Triangles', 3],
  ['InputLinesAdjacency', 4],
  ['InputTrianglesAdjacency', 6],
];

const OUTPUT_PRIMITIVES: readonly DecorationKind[] = ['OutputPoints', 'OutputLineStrip', 'OutputTriangleStrip'];

function known(arg: DecorationArgument): number | undefined {
  return typeof arg === 'object' ? constantIndex(arg) : Number(arg);
}

function numbersOf(entry: EntryPoint, kind: DecorationKind): Extent | undefined {
  return findDecoration(entry, kind)?.args.map(known);
}

/** The `WorkgroupSize` built-in overrides the execution mode. Undefined for a stage with no workgroups. */
export function workgroupSizeOf(module: Module, entry: EntryPoint): Extent | undefined {
  const declared = numbersOf(entry, 'LocalSize') ?? numbersOf(entry, 'LocalSizeId');
  if (!hasWorkgroups(entry.stage)) return undefined;
  const override = module.globals
    .instructions()
    .find((inst) => inst.op !== Op.Variable && builtInOf(inst) === 'WorkgroupSize');
  if (override === undefined) return declared;
  const isSpelledOut = override.op === Op.Construct && override.operands.length === 3;
  return isSpelledOut ? override.operands.map(constantIndex) : [undefined, undefined, undefined];
}

export function geometryOf(entry: EntryPoint): GeometryInfo | undefined {
  if (entry.stage !== 'Geometry') return undefined;
  const [inputPrimitive, verticesIn = 0] = VERTICES_IN.find(([kind]) => hasDecoration(entry, kind)) ?? [];
  return {
    inputPrimitive,
    verticesIn,
    outputPrimitive: OUTPUT_PRIMITIVES.find((kind) => hasDecoration(entry, kind)),
    verticesOut: decorationNumber(entry, 'OutputVertices') ?? 0,
    invocations: decorationNumber(entry, 'Invocations') ?? 1,
  };
}

export function nodeModesOf(entry: EntryPoint): NodeModes {
  return {
    shaderIndex: numbersOf(entry, 'ShaderIndexAMDX')?.[0],
    maxRecursion: numbersOf(entry, 'MaxNodeRecursionAMDX')?.[0],
    staticWorkgroups: numbersOf(entry, 'StaticNumWorkgroupsAMDX'),
    maxWorkgroups: numbersOf(entry, 'MaxNumWorkgroupsAMDX'),
    isCoalescing: hasDecoration(entry, 'CoalescingAMDX'),
  };
}
