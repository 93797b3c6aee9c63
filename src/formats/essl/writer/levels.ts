/** Precisions as numbers that compare, and those of what a module declares. */

import { floatFormat } from '../../../ir/bits.ts';
import { type Constant, isConstant } from '../../../ir/constants.ts';
import { type Decorated, hasDecoration } from '../../../ir/decorations.ts';
import { Essl, type EsslVersion, esslVersionOf, type Precision, precisionOf } from '../../../ir/essl.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Module } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import { lastMemberOf, rootOf } from '../../../ir/pointers.ts';
import type { Member, Type } from '../../../ir/types.ts';
import { Flag, type Value } from '../../../ir/value.ts';
import { walkModule } from '../../../ir/walk.ts';

export type Level = number;

/** Of a literal, a boolean or a struct. */
export const NO_PRECISION = 0;
export const LOW = 1;
export const MEDIUM = 2;
export const HIGH = 3;

export const PRECISIONS: readonly Precision[] = ['lowp', 'mediump', 'highp'];

function levelOf(precision: Precision): Level {
  return PRECISIONS.indexOf(precision) + LOW;
}

export function hasPrecision(type: Type): boolean {
  return type.kind === 'array' ? hasPrecision(type.element) : type.width > 1 || type.isHandle;
}

export class Levels {
  /** The highest that the shader may name. */
  readonly ceiling: Level;
  private readonly version: EsslVersion;
  private readonly usuals: { readonly float: Level; readonly int: Level };

  constructor(module: Module, defaults: ReadonlyMap<string, Precision> | undefined) {
    const [entry] = module.entryPoints;
    this.version = esslVersionOf(module);
    this.ceiling = hasDecoration(entry, Essl.NoHighp) ? MEDIUM : HIGH;
    const votes = entry.stage === 'Vertex' ? { float: 1, int: 1 } : votesForHigh(module);
    const usual = (kind: 'float' | 'int'): Level => {
      const given = defaults?.get(kind);
      const isHigh = given === undefined ? votes[kind] > 0 : given === 'highp';
      return isHigh ? this.ceiling : MEDIUM;
    };
    this.usuals = { float: usual('float'), int: usual('int') };
  }

  /** For a variable that could be `mediump` or `highp`: the one that will most likely go without saying. */
  usual(type: Type): Level {
    return type.kind === 'array' ? this.usual(type.element) : this.usuals[type.scalar.kind === 'int' ? 'int' : 'float'];
  }

  /** The least that an operation, a param or a function's result may have. */
  needed({ flags }: { readonly flags: number }): Level {
    return flags & Flag.Relaxed ? MEDIUM : this.ceiling;
  }

  ofMember(member: Member): Level {
    return this.stated(member) ?? (hasDecoration(member, 'RelaxedPrecision') ? MEDIUM : this.ceiling);
  }

  /** Of the variable or member that a pointer leads into. */
  ofPlace(pointer: Value): Level {
    const member = pointer.op === Op.Access ? lastMemberOf(pointer) : undefined;
    if (member !== undefined) return this.ofMember(member);
    const root = rootOf(pointer);
    // Most drivers give it more than 1.00 promises, but not all.
    if (root.name === 'gl_FragCoord' && this.version === 100) return MEDIUM;
    return (root.op === Op.Variable ? this.stated(root as Instruction) : undefined) ?? this.needed(root);
  }

  private stated(declared: Decorated): Level | undefined {
    const precision = precisionOf(declared);
    return precision && levelOf(precision);
  }
}

/** The lowest level that holds a constant exactly. */
export function levelToHold(constant: Constant): Level {
  const { op, type, parts } = constant;
  if (op !== Op.Constant || type.kind === 'bool') return NO_PRECISION;
  if (!type.isScalar) return parts.reduce((level, part) => Math.max(level, levelToHold(part)), NO_PRECISION);
  const number = type.kind === 'int' ? constant.number | 0 : constant.number;
  const size = Math.abs(number);
  if (type.kind === 'int') return size < 2 ** 8 ? LOW : size < 2 ** 10 ? MEDIUM : HIGH;
  if (size < 2 && Number.isInteger(size * 256)) return LOW;
  return size < 2 ** 14 && size > 2 ** -14 && floatFormat(16).round(size) === size ? MEDIUM : HIGH;
}

/** By how many the `highp` operations outnumber the others. */
function votesForHigh(module: Module): { float: number; int: number } {
  const votes = { float: 0, int: 0 };
  walkModule(module, (inst) => {
    const { kind } = inst.type.scalar;
    const counts = (inst.op.lanewise || inst.op === Op.Load) && !inst.operands.every(isConstant);
    if (counts && (kind === 'float' || kind === 'int')) votes[kind] += inst.has(Flag.Relaxed) ? -1 : 1;
  });
  return votes;
}
