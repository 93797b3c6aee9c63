/**
 * Flags the float arithmetic whose details a shader can observe, so that inexact rewrites leave it alone.
 *
 * - `Exact` goes to all that feeds an `Invariant` output, indices and branch conditions included, and to
 *   the floats that feed a `NoContraction` op.
 * - `KeepSpecials` goes to the floats that feed a test for NaN or infinity, a comparison of a value
 *   with itself, a cast to bits, or an op with a rule for NaN. Front ends mark only the arithmetic of a
 *   `precise` value, so in a shader that has any, every comparison counts as such a test.
 *
 * The flags are sticky: they stay when a later rewrite hides the reason for them.
 */

import { constantIndex } from '../ir/constants.ts';
import { hasDecoration } from '../ir/decorations.ts';
import { type Instruction, isInstruction } from '../ir/instruction.ts';
import type { Module } from '../ir/module.ts';
import * as Op from '../ir/ops/index.ts';
import { opFlags, opsWhere } from '../ir/ops/op.ts';
import { isDeclared } from '../ir/pointers.ts';
import { Flag, type Value } from '../ir/value.ts';
import { walk } from '../ir/walk.ts';
import { type Interest, Worklist } from '../ir/worklist.ts';
import { Calls, Spread } from './flag-spread.ts';

/** Says whether it set a flag. Under the runner it never has to. */
export function protectFloats(module: Module): boolean {
  module.editor.attach();
  return new FloatProtection(module).update();
}

const INSPECTORS = [Op.IsNan, Op.IsInf, Op.NMin, Op.NMax, Op.NClamp, Op.Bitcast, Op.UnpackDouble2x32];
const COMPARISONS = [Op.FEq, Op.FNe, Op.FLt, Op.FLe, Op.FEqU, Op.FNeU, Op.FLtU, Op.FLeU];
const OBSERVERS: Interest = { ops: opFlags([...INSPECTORS, ...COMPARISONS]), reach: 0 };
const ARITHMETIC: Interest = { ops: opsWhere((op) => op.evaluator !== undefined), reach: 0 };
const EVERYTHING: Interest = { ops: opsWhere(() => true), reach: 0 };

/** The runner updates it after every change, so a pass always finds the flags complete. */
export class FloatProtection {
  private readonly module: Module;
  private readonly worklist: Worklist;

  private readonly specials = new Spread(Flag.KeepSpecials, false);
  private readonly precision = new Spread(Flag.Exact, false);
  private readonly invariance = new Spread(Flag.Exact, true);
  private readonly spreads = [this.specials, this.precision, this.invariance];
  /** Comparisons of two results of one op: an edit far up their operands can make those alike. */
  private readonly suspects = new Set<Instruction>();
  private isFirst = true;
  private guardsDecisions = false;

  constructor(module: Module) {
    this.module = module;
    this.worklist = new Worklist(module);
  }

  update(): boolean {
    const { module, spreads } = this;
    // Precise instructions come only of others, so where nothing is protected, only a new observer can change that.
    this.worklist
      .advance()
      .forEach(this.isFirst ? ARITHMETIC : spreads.some(hasBegun) ? EVERYTHING : OBSERVERS, (inst) => this.note(inst));
    this.isFirst = false;
    this.suspects.forEach(this.examine, this);
    if (this.precision.hasBegun && !this.guardsDecisions) {
      this.guardsDecisions = true;
      for (const { body } of module.functions) walk(body, (inst) => this.guardDecision(inst));
    }
    const writers = invariantOutputs(module).flatMap(invariantWriters);
    if (writers.length > 0) for (const start of [...writers, ...earlyExits(module)]) this.invariance.reach(start);
    if (!spreads.some(hasBegun)) return false;
    const calls = new Calls(module);
    return spreads.map((spread) => spread.finish(calls)).includes(true);
  }

  private note(inst: Instruction): void {
    if (inst.flags & Flag.NoContraction) this.precision.reach(inst);
    if (isSuspect(inst)) this.suspects.add(inst);
    if (this.guardsDecisions) this.guardDecision(inst);
    if (!this.isFirst) for (let i = 0; i < this.spreads.length; i++) this.spreads[i].revisit(inst);
  }

  private examine(inst: Instruction): void {
    if (inst.isRemoved || !isSuspect(inst)) this.suspects.delete(inst);
    else if (observesSpecials(inst)) {
      this.specials.reach(inst);
      this.suspects.delete(inst);
    }
  }

  private guardDecision(inst: Instruction): void {
    if (isDecision(inst)) this.specials.reach(inst);
  }
}

const hasBegun = (spread: Spread): boolean => spread.hasBegun;

/** A comparison of floats, or their minimum or the like. */
function isDecision(inst: Instruction): boolean {
  const { op, type } = inst;
  return (op.variesOnNaN || (op.evaluator !== undefined && type.width === 1)) && takesFloats(inst);
}

function isSuspect(inst: Instruction): boolean {
  const { op, operands } = inst;
  if (!OBSERVERS.ops[op.code] || !takesFloats(inst)) return false;
  return !COMPARISONS.includes(op) || operands[0].op === operands[1].op;
}

function takesFloats({ operands }: Instruction): boolean {
  return operands[0].type.scalar.kind === 'float';
}

function observesSpecials({ op, operands }: Instruction): boolean {
  return !COMPARISONS.includes(op) || looksSame(operands[0], operands[1], 4);
}

/** Whether two values are written alike, as `x != x` is until its two loads are merged. */
function looksSame(a: Value, b: Value, depth: number): boolean {
  if (a === b) return true;
  if (depth === 0 || a.op !== b.op || !isInstruction(a) || !isInstruction(b)) return false;
  if (a.op.evaluator === undefined && a.op !== Op.Load && a.op !== Op.Access) return false;
  return (
    a.operands.length === b.operands.length &&
    a.literals.every((literal, index) => literal === b.literals[index]) &&
    a.operands.every((operand, index) => looksSame(operand, b.operands[index], depth - 1))
  );
}

function invariantOutputs({ globals }: Module): Instruction[] {
  const outputs: Instruction[] = [];
  for (let inst = globals.first; inst !== undefined; inst = inst.next) {
    if (inst.type.mode === 'out' && inst.op === Op.Variable && isDeclared(inst, 'Invariant')) outputs.push(inst);
  }
  return outputs;
}

/** The variable, or the paths into it that can reach an `Invariant` member. */
function invariantWriters(variable: Instruction): Value[] {
  const block = variable.type.element;
  const paths = variable.users();
  if (hasDecoration(variable, 'Invariant') || block.kind !== 'struct') return [variable];
  if (paths.some((path) => path.op !== Op.Access || path.operands.length < 2)) return [variable];
  return paths.filter((path) => {
    const field = block.members[constantIndex(path.operands[1]) as number];
    return hasDecoration(field, 'Invariant') || field.type.isAggregate;
  });
}

/** The instructions that decide whether code outside their own constructs runs. */
function earlyExits(module: Module): Instruction[] {
  const exits: Instruction[] = [];
  for (const func of module.functions) {
    walk(func.body, (inst) => {
      if (inst.op === Op.Call || (inst.op.isTerminator && inst.op !== Op.Yield)) exits.push(inst);
    });
  }
  return exits;
}
