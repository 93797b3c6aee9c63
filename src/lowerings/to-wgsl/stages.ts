/** Gives each entry point of a SPIR-V module inputs and outputs of its own, each a scalar, a vector or a built-in. */

import { Builder } from '../../ir/builder.ts';
import { type Constant, constantIndex } from '../../ir/constants.ts';
import {
  type BuiltIn,
  builtInDecoration,
  builtInOf,
  type Decorated,
  type DecorationKind,
  decoration,
  decorationNumber,
  hasDecoration,
} from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { EntryPoint, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { isDeclared } from '../../ir/pointers.ts';
import type { ShaderStage } from '../../ir/stages.ts';
import { arrayOf, isStageIo, pointerTo, type Type } from '../../ir/types.ts';
import { walk } from '../../ir/walk.ts';
import { unsupported } from '../../ir/wgsl.ts';
import { makeLocal } from './outputs.ts';

const STAGES = new Set<ShaderStage>(['Vertex', 'Fragment', 'GLCompute']);
const HARMLESS_MODES = new Set<DecorationKind>([
  'OriginUpperLeft',
  'LocalSize',
  'LocalSizeId',
  'LocalSizeHint',
  'LocalSizeHintId',
  'DepthReplacing',
  'DepthLess',
  'DepthGreater',
  'DepthUnchanged',
]);
const DEPTH_HINTS = new Set<DecorationKind>(['DepthLess', 'DepthGreater', 'DepthUnchanged']);
const INTERPOLATION: readonly DecorationKind[] = ['Flat', 'NoPerspective', 'Centroid', 'Sample'];

export function adaptEntryPoints(module: Module): void {
  const builder = new Builder(module);
  const globals = module.globals.instructions();
  const size = globals.find((global) => global.op === Op.Construct && builtInOf(global) === 'WorkgroupSize');
  if (module.entryPoints.length === 0) unsupported('a library of functions');
  if (new Set(module.entryPoints.map(({ func }) => func)).size < module.entryPoints.length)
    unsupported('two entry points with one function');
  for (const entry of module.entryPoints) {
    if (!STAGES.has(entry.stage)) unsupported(`${entry.stage} shaders`);
    for (const { kind } of entry.decorations) if (!HARMLESS_MODES.has(kind)) unsupported(`the execution mode ${kind}`);
    entry.decorations = entry.decorations.filter(({ kind }) => !DEPTH_HINTS.has(kind));
    if (size !== undefined) entry.decorations = [decoration('LocalSizeId', ...size.operands)];
    const declared = entry.interface.filter(({ type, isRemoved }) => !isRemoved && isStageIo(type.mode));
    const splitter = new Splitter(entry, builder);
    entry.interface = [];
    for (const variable of declared) splitter.split(variable);
    if (entry.stage === 'Vertex' && !entry.interface.some((variable) => builtInOf(variable) === 'Position'))
      unsupported('a vertex shader that gives no position');
  }
  for (const global of globals) if (isStageIo(global.type.mode)) global.remove();
}

class Splitter {
  private readonly entry: EntryPoint;
  private readonly builder: Builder;
  private readonly returns: Instruction[] = [];
  private location = 0;

  constructor(entry: EntryPoint, builder: Builder) {
    this.entry = entry;
    this.builder = builder;
    walk(entry.func.body, (inst) => inst.op === Op.Return && this.returns.push(inst));
  }

  split(variable: Instruction): void {
    if (isDeclared(variable, 'PerVertexKHR')) unsupported('per-vertex inputs');
    const local = makeLocal(variable, this.entry, this.builder);
    const users = local.users();
    const [initial] = variable.operands;
    if (initial !== undefined) this.builder.store(local, initial);
    const descend = (type: Type, path: readonly number[], holders: readonly Decorated[], name?: string): void => {
      const holder = holders[holders.length - 1];
      const builtIn = builtInOf(holder);
      if (builtIn !== undefined) {
        const uses = users.filter(
          ({ op, operands }) => op !== Op.Access || path.length === 0 || constantIndex(operands[1]) === path[0],
        );
        if (isNeeded(builtIn, uses)) this.connect(variable, local, path, this.builtIn(type, builtIn, holders), name);
      } else if (type.isScalarOrVector)
        this.connect(variable, local, path, this.located(type, variable, holders), name);
      else {
        for (let index = 0; index < type.count; index++) {
          const field = type.members[index];
          if (field !== undefined) this.location = decorationNumber(field, 'Location') ?? this.location;
          const inner = field === undefined ? holders : [...holders, field];
          descend(type.part(index), [...path, index], inner, field?.name ?? `${name ?? 'v'}_${index}`);
        }
      }
    };
    this.location = decorationNumber(variable, 'Location') ?? 0;
    descend(variable.type.element, [], [variable], variable.name);
  }

  private builtIn(type: Type, builtIn: BuiltIn, holders: readonly Decorated[]): [Type, Decorated] {
    const isInvariant = builtIn === 'Position' && holders.some((holder) => hasDecoration(holder, 'Invariant'));
    const decorations = [builtInDecoration(builtIn), ...(isInvariant ? [decoration('Invariant')] : [])];
    return [builtIn === 'SampleMask' ? arrayOf(type.element.signless, 1) : type.signless, { decorations }];
  }

  private located(type: Type, variable: Instruction, holders: readonly Decorated[]): [Type, Decorated] {
    if (holders.some((holder) => decorationNumber(holder, 'Component')))
      unsupported('several variables at one location');
    const isVarying = (this.entry.stage === 'Vertex') === (variable.type.mode === 'out');
    const given = INTERPOLATION.filter((kind) => holders.some((holder) => hasDecoration(holder, kind)));
    const kinds = !isVarying ? [] : type.scalar.kind === 'int' || given[0] === 'Flat' ? (['Flat'] as const) : given;
    const decorations = [decoration('Location', this.location++), ...kinds.map((kind) => decoration(kind))];
    const isBlended = this.builder.module.variables().some((other) => decorationNumber(other, 'Index') === 1);
    if (isBlended && !isVarying && variable.type.mode === 'out')
      decorations.push(decoration('Index', decorationNumber(variable, 'Index') ?? 0));
    return [type, { decorations }];
  }

  private connect(
    { type: { mode } }: Instruction,
    local: Instruction,
    path: readonly number[],
    [type, { decorations }]: [Type, Decorated],
    name: string | undefined,
  ): void {
    const { builder } = this;
    // Two inputs may stand for one built-in or location.
    const isSame = (other: Instruction): boolean =>
      other.type === pointerTo('in', type) && JSON.stringify(other.decorations) === JSON.stringify(decorations);
    const known = mode === 'in' ? this.entry.interface.find(isSame) : undefined;
    const variable = known ?? builder.atEnd(builder.module.globals).variable(mode, type, name);
    variable.decorations = decorations;
    if (known === undefined) this.entry.interface.push(variable);
    const inner = type.kind === 'array' && builtInOf(variable) === 'SampleMask' ? [builder.constants.i32(0)] : [];
    const steps = [...path.map((index) => builder.constants.i32(index)), ...inner];
    if (mode === 'in') {
      const value = builder.after(local).load(builder.access(variable, inner));
      builder.store(builder.access(local, steps), Object.assign(value, { name }));
    } else {
      for (const end of this.returns) {
        const value = builder.before(end).load(builder.access(local, steps));
        builder.store(builder.access(variable, inner), value);
      }
    }
  }
}

/** A block declares built-ins whether or not they are used, and WebGPU's points have the size 1. */
function isNeeded(builtIn: BuiltIn, uses: readonly Instruction[]): boolean {
  if (builtIn !== 'PointSize') return uses.length > 0 || builtIn === 'Position' || builtIn === 'SampleId';
  const accesses = uses.flatMap((use) => (use.op === Op.Access ? use.users() : [use]));
  return accesses.some(({ op, operands }) => op !== Op.Store || (operands[1] as Constant).number !== 1);
}
