/** Turns the params and the result of an entry point into input and output variables. */
import { Builder } from '../../../ir/builder.ts';
import { constantIndex } from '../../../ir/constants.ts';
import {
  type BuiltIn,
  builtInDecoration,
  builtInOf,
  type Decoration,
  decoration,
  NONE,
} from '../../../ir/decorations.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import * as Op from '../../../ir/ops/index.ts';
import * as Ir from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { Wgsl } from '../../../ir/wgsl.ts';
import { fail } from '../../source/fault.ts';
import { BUILTIN_VALUES, INTERPOLATION } from '../interface.ts';
import type { Context } from './context.ts';
import { evaluate } from './expressions.ts';
import { Phase } from './operand.ts';
import { findAttribute } from './parse-attributes.ts';
import { LINEAR_INDICES, type Slot, slotOf } from './slots.ts';
import type { Attribute, Declaration, Fn } from './syntax.ts';
import { commonType, concrete, I32, type Type } from './types.ts';

type Direction = 'in' | 'out';

const TRIPLE = Ir.vectorOf(Ir.I32, 3);

export class StageInterface {
  readonly variables: Instruction[] = [];
  readonly modes: Decoration[] = [];
  /** As its attribute names it. */
  readonly stage: string;
  private readonly cx: Context;
  private readonly builder: Builder;
  private readonly taken = new Set<string>();
  private readonly workgroupSize: readonly Value[];
  private readonly outputs: readonly Instruction[];
  private readonly returnsStruct: boolean;

  /** Made outside the function, where its workgroup size is computed. */
  constructor(cx: Context, node: Fn, stage: string, result: Type) {
    this.cx = cx;
    this.builder = cx.emitter.builder;
    this.stage = stage;
    const size = findAttribute(node.attributes, 'workgroup_size');
    if (stage === 'compute' && size === undefined) fail(node.at, 'a compute shader needs @workgroup_size');
    this.workgroupSize = size === undefined ? NONE : this.readWorkgroupSize(size);
    const subgroupSize = findAttribute(node.attributes, 'subgroup_size');
    if (subgroupSize !== undefined) this.readSubgroupSize(subgroupSize);
    if (stage === 'fragment') this.modes.push(decoration('OriginUpperLeft'));
    const slots = node.result === undefined ? [] : this.slotsOf(node.result, result, 'out');
    if (stage === 'vertex' && !slots.some(({ builtin }) => builtin === 'position'))
      fail(node.at, 'a vertex shader must return @builtin(position)');
    this.outputs = slots.map((slot) => this.variable(slot, 'out'));
    this.returnsStruct = result.kind === 'struct';
  }

  /** Emits the value of a param. */
  input(param: Declaration, type: Type): Value {
    const { builder } = this;
    const parts = this.slotsOf(param, type, 'in').map((slot) => {
      const counted = LINEAR_INDICES.get(slot.builtin ?? '');
      if (counted !== undefined && this.stage === 'compute') return this.linearIndex(counted);
      return Object.assign(builder.load(this.contentsOf(this.variable(slot, 'in'))), { name: slot.name });
    });
    return type.kind === 'struct' ? builder.construct(type.ir, parts) : parts[0];
  }

  /** Emits a return. */
  output(result: Value | undefined): void {
    const { builder } = this;
    for (const [index, output] of this.outputs.entries())
      builder.store(this.contentsOf(output), builder.extract(result as Value, this.returnsStruct ? [index] : NONE));
    builder.emit(Op.Return, NONE);
  }

  private readWorkgroupSize({ at, args }: Attribute): Value[] {
    const { cx } = this;
    if (this.stage !== 'compute') fail(at, '@workgroup_size is for compute shaders');
    const operands = args.map((arg) => evaluate(cx, arg));
    const common = operands.reduce<Type | undefined>((all, { type }) => all && commonType(all, type), operands[0].type);
    if (!common?.isInteger) fail(at, '@workgroup_size takes integers of one type');
    const sizes = [0, 1, 2].map((axis) => {
      if (axis >= args.length) return cx.module.constants.i32(1);
      const { value, phase, type } = cx.emitter.convert(operands[axis], concrete(common), args[axis].at);
      const known = constantIndex(value) ?? 1;
      if (phase === Phase.Runtime || known === 0 || (type === I32 && known >= 2 ** 31))
        fail(args[axis].at, 'a workgroup size is a const-expression or override-expression of at least 1');
      return value;
    });
    const numbers = sizes.map(constantIndex).filter((size) => size !== undefined);
    this.modes.push(numbers.length === 3 ? decoration('LocalSize', ...numbers) : decoration('LocalSizeId', ...sizes));
    return sizes;
  }

  private readSubgroupSize({ at, args: [arg] }: Attribute): void {
    const { cx } = this;
    cx.needExtension('subgroup_size_control', at, '@subgroup_size');
    if (this.stage !== 'compute') fail(at, '@subgroup_size is for compute shaders');
    const { type, value, phase, knownLanes } = cx.emitter.concretize(evaluate(cx, arg), arg.at);
    if (!type.isInteger || phase === Phase.Runtime || !Number.isInteger(Math.log2(knownLanes[0] ?? 1)))
      fail(arg.at, 'a subgroup size is a const-expression or override-expression, and a power of two');
    this.modes.push(decoration(Wgsl.SubgroupSize, value));
  }

  private slotsOf(node: Declaration, type: Type, direction: Direction): Slot[] {
    const own = slotOf(this.cx, node, type);
    const holders = type.kind === 'struct' ? type.fields : [{ declaration: node, type }];
    return holders.map(({ declaration = node, type: held }) => {
      const slot = own ?? slotOf(this.cx, declaration, held);
      if (slot === undefined) fail(declaration.at, `this ${direction}put needs @builtin or @location`);
      if (slot.blendSource !== undefined && (own !== undefined || `${this.stage} ${direction}` !== 'fragment out'))
        fail(slot.at, '@blend_src is for the members of what a fragment shader returns');
      const place = slot.builtin === undefined ? `@location(${slot.location})` : `@builtin(${slot.builtin})`;
      const key = `${direction} ${place} ${slot.blendSource}`;
      if (this.taken.has(key)) fail(slot.at, `two ${direction}puts have ${place}`);
      this.taken.add(key);
      return slot;
    });
  }

  private variable(slot: Slot, direction: Direction): Instruction {
    const { at, builtin, type } = slot;
    const place = `${this.stage} ${direction}`;
    if (builtin === undefined) return this.declare(direction, type.ir, slot.name, locationDecorations(slot, place));
    const known = BUILTIN_VALUES.find(({ name, places }) => name === builtin && places.includes(place));
    if (known === undefined) fail(at, `${builtin} cannot be a ${place}put`);
    if (builtin === 'frag_depth') this.modes.push(decoration('DepthReplacing'));
    if (slot.depthMode !== undefined) this.modes.push(decoration(slot.depthMode));
    const stored = builtin === 'sample_mask' ? Ir.arrayOf(type.ir, 1) : type.ir;
    const variable = this.builtinVariable(direction, stored, slot.name || builtin, known.builtIn);
    if (slot.isInvariant && direction === 'out')
      variable.decorations = [...variable.decorations, decoration('Invariant')];
    return variable;
  }

  private builtinVariable(direction: Direction, type: Ir.Type, name: string, builtIn: BuiltIn): Instruction {
    const known = this.variables.find((other) => other.type.mode === direction && builtInOf(other) === builtIn);
    return known ?? this.declare(direction, type, name, [builtInDecoration(builtIn)]);
  }

  private declare(direction: Direction, type: Ir.Type, name: string, decorations: Decoration[]): Instruction {
    const variable = new Builder(this.cx.module).variable(direction, type, name || undefined);
    variable.decorations = decorations;
    this.variables.push(variable);
    return variable;
  }

  private contentsOf(variable: Instruction): Value {
    const { builder } = this;
    return builtInOf(variable) === 'SampleMask' ? builder.access(variable, [builder.constants.i32(0)]) : variable;
  }

  /** The place of an invocation or a workgroup in the whole dispatch, with x running fastest. */
  private linearIndex(builtIn: BuiltIn): Value {
    const { builder } = this;
    const read = (name: BuiltIn): Value => builder.load(this.builtinVariable('in', TRIPLE, name, name));
    let extent = read('NumWorkgroups');
    if (builtIn === 'GlobalInvocationId')
      extent = builder.emit(Op.IMul, [extent, builder.construct(TRIPLE, [...this.workgroupSize])]);
    const id = read(builtIn);
    return [1, 0].reduce(
      (outer, axis) => {
        const before = builder.emit(Op.IMul, [outer, builder.extract(extent, [axis])]);
        return builder.emit(Op.IAdd, [before, builder.extract(id, [axis])]);
      },
      builder.extract(id, [2]),
    );
  }
}

function locationDecorations(slot: Slot, place: string): Decoration[] {
  const { at, type, location, blendSource, interpolation } = slot;
  if (place.startsWith('compute')) fail(at, 'a compute shader has no locations');
  const decorations = [decoration('Location', location as number)];
  if (blendSource !== undefined) decorations.push(decoration('Index', blendSource));
  if (place !== 'vertex out' && place !== 'fragment in') return decorations;
  if (type.class !== 'f' && interpolation[0] !== 'flat') fail(at, 'integers need @interpolate(flat)');
  const kinds = interpolation.map((word) => INTERPOLATION.get(word)).filter((kind) => kind !== undefined);
  return [...decorations, ...kinds.map((kind) => decoration(kind))];
}
