/** Places among a stage's inputs and outputs. */
import { locationsOf } from '../../analysis/interface-slots.ts';
import type { Builder } from '../../ir/builder.ts';
import { constantIndex } from '../../ir/constants.ts';
import {
  type BuiltIn,
  builtInOf,
  type Decorated,
  type Decoration,
  type DecorationKind,
  decorationNumber,
  hasDecoration,
  NONE,
} from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import { isChangingInput } from '../../ir/pointers.ts';
import { I32, type Type, VOID } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { Offset } from '../access/offset.ts';
import { BARYCENTRICS, type Origin, type Place } from '../access/places.ts';

const COMPONENTS = 4;
const NAMING = new Set<DecorationKind>(['BuiltIn', 'Patch', 'Index']);
const INTERPOLATION = new Set<DecorationKind>(['Flat', 'NoPerspective', 'Centroid', 'Sample', 'PerPrimitiveEXT']);

/** What all the places within one variable have in common. */
export interface Port {
  readonly builder: Builder;
  readonly variable: Instruction;
  readonly isArrayed: boolean;
  /** Whether its smooth floats are loaded through barycentrics. */
  readonly interpolates: boolean;
}

export class SlotPlace implements Place {
  type: Type;
  /** In components, from location 0 or from the start of the built-in. */
  private offset = new Offset(I32);
  /** The location after those that the run-time part of the offset can reach. */
  private end = 0;
  private vertex: Value | undefined = undefined;
  private naming: readonly Decoration[] = NONE;
  private interpolation: readonly Decoration[] = NONE;
  private readonly port: Port;

  private constructor(port: Port, type: Type) {
    this.port = port;
    this.type = type;
  }

  static of(port: Port): SlotPlace {
    return new SlotPlace(port, port.variable.type.element).declaredBy(port.variable);
  }

  get isLeaf(): boolean {
    return this.type.isScalarOrVector;
  }

  part(index: Value): SlotPlace {
    const { type, port } = this;
    const known = constantIndex(index);
    const part = Object.assign(new SlotPlace(port, type), this, { type: type.part(known ?? 0) });
    if (port.isArrayed && this.vertex === undefined) {
      part.vertex = new Offset(I32).plusScaled(port.builder, index, 1).value(port.builder);
    } else if (type.kind === 'struct') {
      part.offset = this.memberOffset(known as number);
      part.declaredBy(type.members[known as number]);
    } else {
      part.offset = this.offset.plusScaled(port.builder, index, this.stride);
      if (this.offset.dynamic === undefined)
        part.end = Math.floor(this.offset.constant / COMPONENTS) + locationsOf(type);
    }
    return part;
  }

  load(origin: Origin): Value {
    const weights = this.barycentrics(origin);
    if (weights !== undefined) return this.emit(Op.LoadInterpolatedInput, this.type, origin, weights);
    return this.emit(this.loadOp, this.type, origin, this.vertex);
  }

  store(value: Value, origin: Origin): void {
    const op = this.vertex === undefined ? Op.StoreOutput : Op.StorePerVertexOutput;
    this.emit(op, VOID, origin, this.vertex, value);
  }

  private get builtIn(): BuiltIn | undefined {
    return builtInOf({ decorations: this.naming });
  }

  private get loadOp(): OpInfo {
    const { builtIn, vertex } = this;
    if (this.port.variable.type.mode === 'out') return vertex === undefined ? Op.LoadOutput : Op.LoadPerVertexOutput;
    if (vertex !== undefined) return Op.LoadPerVertexInput;
    if (builtIn === undefined) return Op.LoadInput;
    return isChangingInput(builtIn) ? Op.LoadCurrentSystemValue : Op.LoadSystemValue;
  }

  /** Between the parts of what is not a struct. */
  private get stride(): number {
    const { kind, element } = this.type;
    if (this.builtIn !== undefined) return scalarsIn(element);
    if (kind === 'vector') return element.width === 64 ? 2 : 1;
    return COMPONENTS * locationsOf(element);
  }

  private memberOffset(index: number): Offset {
    const { members } = this.type;
    let skipped = 0;
    for (let i = index; i >= 0; i--) {
      if (i < index) skipped += locationsOf(members[i].type);
      const location = decorationNumber(members[i], 'Location');
      if (location !== undefined) return new Offset(I32, COMPONENTS * (location + skipped), this.offset.dynamic);
    }
    return this.offset.plus(COMPONENTS * skipped);
  }

  private declaredBy(holder: Decorated): this {
    const having = (kinds: ReadonlySet<DecorationKind>): Decoration[] =>
      holder.decorations.filter(({ kind }) => kinds.has(kind));
    this.naming = [...this.naming, ...having(NAMING)];
    this.interpolation = [...this.interpolation, ...having(INTERPOLATION)];
    const location = hasDecoration(holder, 'BuiltIn') ? 0 : decorationNumber(holder, 'Location');
    if (location !== undefined) this.offset = new Offset(I32, COMPONENTS * location, this.offset.dynamic);
    this.offset = this.offset.plus(decorationNumber(holder, 'Component') ?? 0);
    return this;
  }

  private barycentrics(origin: Origin): Value | undefined {
    const { builder, interpolates } = this.port;
    const chosen = BARYCENTRICS.get(origin.op);
    const isSmooth = (): boolean =>
      this.loadOp === Op.LoadInput &&
      this.type.scalar.kind === 'float' &&
      !this.interpolation.some(({ kind }) => kind === 'Flat' || kind === 'PerPrimitiveEXT');
    if (chosen === undefined && !(interpolates && isSmooth())) return undefined;
    const weights = builder.emit(chosen ?? Op.Barycentric, chosen === undefined ? NONE : origin.operands.slice(1));
    weights.flags = 0;
    weights.decorations = this.interpolation;
    return weights;
  }

  private emit(op: OpInfo, type: Type, origin: Origin, first: Value | undefined, value?: Value): Instruction {
    const { builder, variable } = this.port;
    const { constant, dynamic } = this.offset;
    const isBuiltIn = this.builtIn !== undefined;
    const location = isBuiltIn ? 0 : Math.floor(constant / COMPONENTS);
    const literals = [location, constant - COMPONENTS * location];
    if (dynamic !== undefined && !isBuiltIn) literals.push(Math.max(this.end - location, 1));
    const operands = [first, dynamic ?? builder.constants.i32(0), value].filter((operand) => operand !== undefined);
    const access = builder.emitAs(type, op, operands, literals);
    access.decorations = this.naming;
    if (origin.flags & Flag.Volatile || hasDecoration(variable, 'Volatile')) access.flags |= Flag.Volatile;
    return access;
  }
}

function scalarsIn(type: Type): number {
  return type.isScalar ? 1 : type.count * scalarsIn(type.element);
}
