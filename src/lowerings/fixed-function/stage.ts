import { isLowered } from '../../analysis/driver-state.ts';
import { locationsOf } from '../../analysis/interface-slots.ts';
import { constantIndex } from '../../ir/constants.ts';
import {
  type BuiltIn,
  builtInDecoration,
  builtInOf,
  type Decorated,
  type Decoration,
  decorationNumber,
} from '../../ir/decorations.ts';
import { BurnishError } from '../../ir/error.ts';
import { partsOf } from '../../ir/extent.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { EntryPoint, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import { bodyOf } from '../../ir/region.ts';
import type { ShaderStage } from '../../ir/stages.ts';
import { arrayOf, F16, F32, type Mode, pointerTo, structOf, type Type } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { calleesFirst, walk } from '../../ir/walk.ts';
import { Calculator } from '../calculator.ts';

/** A variable, or a part of one. */
export interface Port {
  readonly variable: Instruction;
  readonly path: readonly number[];
  readonly type: Type;
}

/** A scalar or vector. */
export interface LocatedPort extends Port {
  readonly location: number;
}

/** The stages that can feed the rasterizer one vertex at a time. */
export const VERTEX_STAGES: readonly ShaderStage[] = ['Vertex', 'TessellationEvaluation', 'Geometry'];

/** Says whether `lower` changed any entry point of those stages. */
export function eachStage(module: Module, names: readonly string[], lower: (stage: Stage) => boolean): boolean {
  const entries = module.entryPoints.filter(({ stage }) => names.includes(stage));
  // Entry points that share their function are lowered once.
  const distinct = new Map(entries.map((entry) => [entry.func, entry]));
  return [...distinct.values()].map((entry) => lower(new Stage(module, entry))).includes(true);
}

/** A builder that knows the inputs and outputs of one entry point. */
export class Stage extends Calculator {
  readonly entry: EntryPoint;
  /** Of the functions that it can run. */
  readonly bodies: ReadonlySet<Region>;

  constructor(module: Module, entry: EntryPoint) {
    super(module);
    this.entry = entry;
    this.bodies = new Set(calleesFirst([entry.func]).map(({ body }) => body));
  }

  /** The instructions that hand the outputs on. */
  exits(): Instruction[] {
    const found: Instruction[] = [];
    const emits = this.entry.stage === 'Geometry';
    for (const body of emits ? this.bodies : [this.entry.func.body]) {
      walk(body, (inst) => inst.op === (emits ? Op.EmitVertex : Op.Return) && found.push(inst));
    }
    return found;
  }

  /** Whether `io` has yet to replace its inputs and outputs. */
  get hasVariables(): boolean {
    return !this.module.variables().some((it) => (it.type.mode === 'in' || it.type.mode === 'out') && isLowered(it));
  }

  variables(mode: Mode): Instruction[] {
    const { module, entry } = this;
    const own = (module.entryPoints.length === 1 ? module.variables() : entry.interface).filter(
      (variable) => !variable.isRemoved && variable.type.mode === mode,
    );
    if (own.some(isLowered)) this.refuse('its inputs and outputs are no longer variables; lower `io` later');
    return own;
  }

  builtIn(mode: Mode, name: BuiltIn): Port | undefined {
    return this.variables(mode)
      .flatMap(builtInsOf)
      .find((port) => port.name === name);
  }

  located(mode: Mode): LocatedPort[] {
    return this.variables(mode).flatMap((variable) => {
      const ports: LocatedPort[] = [];
      const visit = (holder: Decorated, type: Type, path: number[], next: number): number => {
        if (builtInOf(holder) !== undefined) return next;
        let location = decorationNumber(holder, 'Location') ?? next;
        if (type.isScalarOrVector) {
          ports.push({ variable, path, type, location });
          return location + locationsOf(type);
        }
        for (let i = 0; i < partsOf(type); i++)
          location = visit(type.members[i] ?? type, type.part(i), [...path, i], location);
        return location;
      };
      visit(variable, variable.type.element, [], 0);
      return ports;
    });
  }

  /** Whether the entry point's code may reach it. */
  uses({ variable, path }: Port): boolean {
    const leadsElsewhere = ({ op, operands }: Instruction): boolean =>
      op === Op.Access &&
      path.some(
        (index, depth) => depth + 1 < operands.length && (constantIndex(operands[depth + 1]) ?? index) !== index,
      );
    return variable.users().some((user) => this.bodies.has(bodyOf(user)) && !leadsElsewhere(user));
  }

  /** At the cursor. */
  pointer({ variable, path }: Port, ...further: number[]): Value {
    return this.access(
      variable,
      [...path, ...further].map((index) => this.constants.i32(index)),
    );
  }

  /** Leaves the cursor where it is. */
  declare(mode: Mode, type: Type, name: string | undefined, decorations: readonly Decoration[]): Port {
    const variable = new Calculator(this.module).variable(mode, type, name);
    variable.decorations = decorations;
    for (const entry of this.module.entryPoints) if (entry.func === this.entry.func) entry.interface.push(variable);
    return { variable, path: [], type };
  }

  /** Declares it if the shader has not. */
  requireBuiltIn(mode: Mode, name: BuiltIn, type: Type): Port {
    return this.builtIn(mode, name) ?? this.declare(mode, type, `gl_${name}`, [builtInDecoration(name)]);
  }

  /** `ClipDistance`, with room for every plane in the mask. A built-in is declared once, so a short one has to grow. */
  clipDistances(mode: Mode, planes: number): Port {
    this.module.capabilities.add('ClipDistance');
    const type = arrayOf(F32, 32 - Math.clz32(planes));
    const port = this.requireBuiltIn(mode, 'ClipDistance', type);
    if (partsOf(port.type) >= type.count) return port;
    const { variable, path } = port;
    const staysValid = ({ op, operands }: Instruction): boolean =>
      op === Op.Access &&
      (operands.length > path.length + 1 || (operands.length > 1 && constantIndex(operands[1]) !== path[0]));
    if (variable.operands.length > 0 || !variable.users().every(staysValid)) {
      this.refuse(`its ClipDistance is too short for plane ${type.count - 1}, and is used whole`);
    }
    const { members, name, decorations } = variable.type.element;
    const whole =
      path.length === 0 ? type : structOf(members.with(path[0], { ...members[path[0]], type }), name, decorations);
    variable.type = pointerTo(mode, whole);
    return { variable, path, type };
  }

  /** Computes on an input or output. Without `Float16`, a half can only be stored and converted. */
  widened(value: Value, compute: (value: Value) => Value): Value {
    const { scalar } = value.type;
    const isStorageOnly = scalar === F16 && !this.module.capabilities.has('Float16');
    if (!isStorageOnly) return compute(value);
    const wide = this.convert(Op.F2F, value, F32);
    const narrow = this.convert(Op.F2F, compute(wide), F16);
    for (const touched of [value, wide, narrow]) touched.flags |= Flag.Pinned;
    return narrow;
  }

  allowDemote(): void {
    this.module.capabilities.add('DemoteToHelperInvocation');
    this.module.extensions.add('SPV_EXT_demote_to_helper_invocation');
  }

  refuse(reason: string): never {
    throw new BurnishError(`cannot lower the ${this.entry.stage} shader "${this.entry.name}": ${reason}`);
  }
}

/** The variable itself, or the members of its block. */
export function builtInsOf(variable: Instruction): (Port & { readonly name: BuiltIn })[] {
  const type = variable.type.element;
  const own = builtInOf(variable);
  if (own !== undefined) return [{ variable, path: [], type, name: own }];
  return type.members.flatMap((field, index) => {
    const name = builtInOf(field);
    return name === undefined ? [] : { variable, path: [index], type: field.type, name };
  });
}

const MAX_PLANES = 8;

/** The numbers of the planes that a mask enables. */
export function enabledPlanes(mask: number): number[] {
  if (!Number.isInteger(mask) || mask < 0 || mask >= 2 ** MAX_PLANES) {
    throw new BurnishError(`the clip planes are a mask from 0 to ${2 ** MAX_PLANES - 1}, not ${mask}`);
  }
  return Array.from({ length: MAX_PLANES }, (_, plane) => plane).filter((plane) => mask & (1 << plane));
}
