/** Turns a pattern into values: types its literals, folds what is constant, and builds the rest. */
import { Reassociate } from '../analysis/float-freedom.ts';
import { floatFormat } from '../ir/bits.ts';
import { Builder } from '../ir/builder.ts';
import { type Constant, isConstant } from '../ir/constants.ts';
import { type Features, featuresOf } from '../ir/features.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { Module } from '../ir/module.ts';
import * as Op from '../ir/ops/index.ts';
import type { OpInfo, Site } from '../ir/ops/op.ts';
import { I32, type Type } from '../ir/types.ts';
import { Flag, type Value } from '../ir/value.ts';
import { everyLane, type Folder } from './folder.ts';
import {
  type Bindings,
  type Condition,
  type Expression,
  hasOwnType,
  type Pattern,
  type Role,
  type Rule,
} from './pattern.ts';

export interface Rewrite {
  readonly rule: Rule;
  /** Equal to the root, whose uses are still to be moved to it. */
  readonly value: Value;
  /** The new instructions, which stand before the root in this order. */
  readonly built: readonly Instruction[];
}

export interface Scope extends Bindings {
  /** The instruction below the root that an equal part of the search has matched. */
  matchedBy(expression: Expression): Value | undefined;
  /** Those of the instructions that the search has matched. */
  matchedFeatures(): Features;
}

const ONLY_32_BITS = new Set<OpInfo>([
  Op.UBitfieldExtract,
  Op.SBitfieldExtract,
  Op.BitfieldInsert,
  Op.BitCount,
  Op.BitReverse,
  Op.FindLsb,
  Op.UFindMsb,
  Op.SFindMsb,
]);
const NO_DOUBLES = new Set<OpInfo>([
  Op.Radians,
  Op.Degrees,
  Op.Sin,
  Op.Cos,
  Op.Tan,
  Op.Asin,
  Op.Acos,
  Op.Atan,
  Op.Atan2,
  Op.Sinh,
  Op.Cosh,
  Op.Tanh,
  Op.Asinh,
  Op.Acosh,
  Op.Atanh,
  Op.Pow,
  Op.Exp,
  Op.Exp2,
  Op.Log,
  Op.Log2,
]);
const RESIZES = new Set<OpInfo>([Op.F2F, Op.U2U, Op.S2S, Op.Bitcast]);
const PRODUCTS = new Set<OpInfo>([Op.FMul, Op.FScale, Op.FDiv]);

/** Every type comes from a matched value, or is a 32-bit integer or boolean, so none needs a new capability. */
export class Instantiator {
  private readonly builder: Builder;
  private readonly folder: Folder;
  private readonly scope: Scope;
  /** Undefined while only constants may be made. */
  private built: Instruction[] | undefined = undefined;
  private isInexact = false;
  /** The parts made so far, while a lowering is applied. */
  private lowered: Map<Pattern, Value | undefined> | undefined = undefined;

  constructor(module: Module, folder: Folder, scope: Scope) {
    this.builder = new Builder(module);
    this.folder = folder;
    this.scope = scope;
  }

  /** Leaves the IR as it was if the replacement is ill-typed or not allowed here, or has a bad constant. */
  replace(root: Instruction, rule: Rule, flags: number): Rewrite | undefined {
    const built: Instruction[] = [];
    this.builder.replacing(root).flags = flags;
    this.built = built;
    this.isInexact = (rule.needs & Reassociate) !== 0;
    this.lowered = rule.isLowering ? new Map() : undefined;
    const value = this.instantiate(rule.replacement, root.type);
    this.lowered = undefined;
    this.built = undefined;
    this.isInexact = false;
    if (value?.type === root.type) return { rule, value, built };
    for (const inst of built.reverse()) inst.remove();
    return undefined;
  }

  /** The value of a variable, or of an expression of constants; undefined if that is undefined. */
  evaluate(pattern: Pattern): Value | undefined {
    return this.instantiate(pattern, undefined);
  }

  /** Undefined unless they all have values, and of one type. */
  evaluateOperands(condition: Condition): Value[] | undefined {
    const values =
      condition.kind === 'predicate'
        ? condition.operands.map((operand) => this.evaluate(operand))
        : this.operandsOf(condition, undefined);
    return values?.every((value) => value !== undefined && value.type === values[0]?.type)
      ? (values as Value[])
      : undefined;
  }

  /** `placeType` is for a pattern that has no type of its own. */
  private instantiate(pattern: Pattern, placeType: Type | undefined): Value | undefined {
    if (pattern.kind === 'variable') return this.scope.bound(pattern);
    if (pattern.kind === 'expression') {
      const type = pattern.typedLike ? this.scope.bound(pattern.typedLike).type : placeType;
      const value = this.lowered?.get(pattern) ?? this.expression(pattern, type);
      this.lowered?.set(pattern, value);
      return value;
    }
    if (placeType === undefined || placeType.width === 0) return undefined;
    return this.builder.constants.of(placeType, pattern.number(placeType.width, this.scope));
  }

  private expression(pattern: Expression, placeType: Type | undefined): Value | undefined {
    const { op, literals } = pattern;
    const existing = this.scope.matchedBy(pattern);
    const isInferred = pattern.hasOwnType && pattern.typedLike === undefined;
    if (existing !== undefined && (isInferred || existing.type === placeType)) return existing;

    let operands = this.operandsOf(pattern, placeType);
    if (operands === undefined) return undefined;
    if (op === Op.Construct && operands.length === 1) {
      if (operands[0].type === placeType) return operands[0];
      operands = new Array<Value>(placeType?.lanes ?? 1).fill(operands[0]);
    }
    const type = op === Op.Construct ? placeType : (op.signature.infer(operands, literals) ?? placeType);
    if (type === undefined) return undefined;
    if (RESIZES.has(op) && operands[0].type === type) return operands[0];
    const site = { type, operands, literals };
    if (!op.signature.accepts(site)) return undefined;
    if (operands.every(isConstant)) {
      const constant = this.folded(op, site);
      if (constant !== undefined || this.lowered === undefined) return constant;
    }
    if (this.built === undefined || !isAllowedInVulkan(op, site) || !this.mayMake(op, site)) return undefined;
    const inst = this.builder.emitAs(type, op, operands, literals);
    this.built.push(inst);
    return inst;
  }

  /** A lowering was asked for by name, and what the matched code uses is not new. */
  private mayMake(op: OpInfo, site: Site): boolean {
    const { module } = this.builder;
    const needed = featuresOf({ op, ...site });
    return module.mayUse(needed) || this.lowered !== undefined || module.mayUse(needed & ~this.scope.matchedFeatures());
  }

  /** Those with types of their own go first, and lend them to the others. */
  private operandsOf({ operands, roles }: Expression, placeType: Type | undefined): Value[] | undefined {
    const values = new Array<Value>(operands.length);
    let shared = roles.includes('peer') ? undefined : placeType;
    for (const isTyped of TYPED_FIRST) {
      for (let i = 0; i < operands.length; i++) {
        if (hasOwnType(operands[i]) !== isTyped) continue;
        const value = this.instantiate(operands[i], typeForRole(roles[i], shared));
        if (value === undefined) return undefined;
        if (roles[i] === 'result' || roles[i] === 'peer') shared = value.type;
        values[i] = value;
      }
    }
    return values;
  }

  private folded(op: OpInfo, site: Site): Constant | undefined {
    const constant = this.folder.evaluate(op, site);
    if (constant === undefined || !this.isInexact || site.type.scalar.kind !== 'float') return constant;
    // Regrouped constants must not overflow or vanish where the steps that they replace did not.
    const { round, smallestNormal } = floatFormat(this.builder.flags & Flag.Relaxed ? 16 : site.type.width);
    const mayBeZero =
      !PRODUCTS.has(op) || !site.operands.every((factor) => everyLane(factor, (lane) => lane.number !== 0));
    const isOrdinary = ({ number }: Constant): boolean =>
      number === 0 ? mayBeZero : Number.isFinite(round(number)) && Math.abs(number) >= smallestNormal;
    return everyLane(constant, isOrdinary) ? constant : undefined;
  }
}

const TYPED_FIRST = [true, false];

function typeForRole(role: Role, shared: Type | undefined): Type | undefined {
  if (role === 'word') return I32;
  if (role === 'lane') return shared?.scalar;
  return role === 'own' ? undefined : shared;
}

function isAllowedInVulkan(op: OpInfo, { operands }: Site): boolean {
  const { width } = operands[0].type;
  return ONLY_32_BITS.has(op) ? width === 32 : width < 64 || !NO_DOUBLES.has(op);
}
