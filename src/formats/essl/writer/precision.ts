/**
 * Gives each variable of a function its precision, and adds variables until each operation has its own.
 *
 * In GLSL ES an operation has the highest precision of its operands, and a literal has none. So `texture2D(s, uv) * 4.0`
 * is `lowp`, though the source kept the texel in a `highp` variable first. That variable has to come back. So does a
 * `mediump` one that kept arithmetic on a `highp` value cheap.
 */
import type { Signs } from '../../../analysis/signs.ts';
import { isConstant } from '../../../ir/constants.ts';
import { type Instruction, isInstruction } from '../../../ir/instruction.ts';
import { isParam } from '../../../ir/join.ts';
import type { Func } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { OpInfo } from '../../../ir/ops/op.ts';
import type { Member } from '../../../ir/types.ts';
import { Flag, type Value } from '../../../ir/value.ts';
import type { Bindings } from '../../structured/bindings.ts';
import { HIGH, hasPrecision, type Level, type Levels, levelToHold, MEDIUM, NO_PRECISION } from './levels.ts';

const MOVES: ReadonlySet<OpInfo> = new Set([Op.Construct, Op.Extract, Op.ExtractDynamic, Op.Shuffle, Op.Select]);
const SHIFTS: ReadonlySet<OpInfo> = new Set([Op.IShl, Op.UShr, Op.SShr]);

export class Precisions {
  private readonly func: Func;
  private readonly levels: Levels;
  private readonly bindings: Bindings;
  /** Those that can have no variable. */
  private readonly pinned: ReadonlySet<Value>;
  /** The values that reach a use at `highp`, and those that reach arithmetic at `mediump`. */
  private readonly wantedHigh = new Set<Value>();
  private readonly wantedMedium = new Set<Value>();
  /** By instruction, by param of the function, or by the variable that params share. */
  private readonly declared = new Map<object, Level>();
  /** That of the text of each instruction. */
  private readonly computed = new Map<Value, Level>();
  /** For text that has no precision: what it needs of the operation that it takes one from. */
  private readonly owed = new Map<Value, Level>();

  constructor(func: Func, levels: Levels, signs: Signs, bindings: Bindings, pinned: ReadonlySet<Value>) {
    this.func = func;
    this.levels = levels;
    this.bindings = bindings;
    this.pinned = pinned;
    const order = bindings.variables.order.filter((inst) => bindings.isNeeded(inst));
    for (const inst of order) this.noteWishes(inst);
    spread(this.wantedHigh, (param) => !param.has(Flag.Relaxed));
    spread(this.wantedMedium, () => true);
    for (const inst of order) {
      this.computed.set(inst, this.settle(inst));
      // A change of sign is done at the precision of its operand.
      for (const operand of inst.operands)
        if (
          isNumeric(operand) &&
          operand.type.scalar.kind === 'int' &&
          signs.needsCast(operand) &&
          this.wantedHigh.has(operand)
        )
          this.raise(operand, HIGH);
    }
  }

  /** That of the variable that holds the value. */
  of(value: Value): Level {
    const holder = this.bindings.variables.of(value) ?? value;
    let level = this.declared.get(holder);
    if (level === undefined) {
      level = this.choose(value);
      this.declared.set(holder, level);
    }
    return level;
  }

  private choose(value: Value): Level {
    const { levels, wantedHigh, wantedMedium } = this;
    const shared = this.bindings.variables.of(value)?.params;
    if (isParam(value) && shared === undefined) return levels.needed(value);
    const holdsHigh = (own: Value): boolean =>
      isParam(own) ? !own.has(Flag.Relaxed) : this.computed.get(own) === HIGH || this.owed.get(own) === HIGH;
    const values = shared ?? [value];
    if (values.some((own) => wantedHigh.has(own) && holdsHigh(own))) return HIGH;
    // Text with no precision is computed at that of its variable.
    if (this.owed.get(value) === HIGH && isArithmetic(value as Instruction)) return HIGH;
    return values.some((own) => wantedMedium.has(own)) ? MEDIUM : levels.usual(value.type);
  }

  private noteWishes(inst: Instruction): void {
    const { levels } = this;
    const { op, operands } = inst;
    if (op.isJump) return;
    const firstUse = isMove(inst) ? (op === Op.ExtractDynamic ? 1 : operands.length) : 0;
    for (let index = firstUse; index < operands.length; index++) {
      const operand = operands[index];
      if (!isNumeric(operand)) continue;
      let level = levels.ceiling;
      if (op === Op.Store) level = levels.ofPlace(operands[0]);
      else if (op === Op.Return) level = levels.needed(this.func);
      else if (op === Op.Call) level = levels.needed(inst.callee.params[index]);
      else if (isArithmetic(inst)) level = levels.needed(inst);
      if (level === HIGH) this.wantedHigh.add(operand);
      else if (isArithmetic(inst)) this.wantedMedium.add(operand);
    }
  }

  /** Gives the precision of its text. */
  private settle(inst: Instruction): Level {
    const { levels } = this;
    const { op, operands } = inst;
    if (isArithmetic(inst)) return this.settleArithmetic(inst);
    if (!hasPrecision(inst.type)) return NO_PRECISION;
    if (op === Op.Call) return levels.needed(inst.callee);
    if (operands[0]?.type.kind === 'pointer') return levels.ofPlace(operands[0]);
    if (op === Op.Extract && operands[0].op === Op.Modf) return levels.ceiling;
    if (op === Op.ImageSizeLod) return HIGH;
    if (operands[0]?.type.isHandle) return this.computed.get(operands[0]) ?? MEDIUM;
    const member = op === Op.Extract ? memberAt(inst) : undefined;
    return member === undefined ? this.settleMove(inst) : levels.ofMember(member);
  }

  private settleMove(inst: Instruction): Level {
    const sources = sourcesOf(inst);
    let level = NO_PRECISION;
    let owed = NO_PRECISION;
    for (const source of sources) {
      level = Math.max(level, this.textOf(source));
      owed = Math.max(owed, isConstant(source) ? levelToHold(source) : this.owedBy(source));
    }
    const needed = Math.min(owed, this.wantedHigh.has(inst) ? HIGH : MEDIUM);
    if (level === NO_PRECISION) this.owed.set(inst, needed);
    return level === NO_PRECISION || level >= needed ? level : this.raiseOneOf(sources, needed);
  }

  private settleArithmetic(inst: Instruction): Level {
    const { op, operands } = inst;
    const needed = this.levels.needed(inst);
    const sources = SHIFTS.has(op) ? operands.slice(0, 1) : operands;
    let level = NO_PRECISION;
    for (const source of sources) {
      if (needed === MEDIUM && this.textOf(source) === HIGH && !this.wantedHigh.has(source)) this.bind(source);
      level = Math.max(level, this.textOf(source));
    }
    if (level === NO_PRECISION && hasPrecision(inst.type) && inst.type.scalar === operands[0].type.scalar) {
      this.owed.set(inst, needed);
      if (!inst.users().every((user) => this.lends(user, needed))) this.bind(inst);
    } else if (level < needed) level = this.raiseOneOf(sources, needed);
    return op === Op.UnpackHalf2x16 ? MEDIUM : level;
  }

  /** Whether an operand with no precision gets at least that level from it. */
  private lends(user: Instruction, level: Level): boolean {
    const isAlike = user.type.scalar === user.operands[0].type.scalar && !SHIFTS.has(user.op);
    return isArithmetic(user) && isAlike && this.levels.needed(user) >= level;
  }

  /** A variable that is there anyway comes first, unless it would make other operations dearer. */
  private raiseOneOf(values: readonly Value[], level: Level): Level {
    const cost = (value: Value): number =>
      (this.wantedMedium.has(value) ? 2 : 0) + (this.bindings.isNested(value) ? 1 : 0);
    const [cheapest] = values
      .filter((value) => isNumeric(value) && !this.pinned.has(value))
      .sort((a, b) => cost(a) - cost(b));
    if (cheapest !== undefined) this.raise(cheapest, level);
    return level;
  }

  private raise(value: Value, level: Level): void {
    if (this.textOf(value) >= level) return;
    this.bind(value);
    this.declared.set(this.bindings.variables.of(value) ?? value, Math.max(level, this.of(value)));
  }

  private bind(value: Value): void {
    if (!this.pinned.has(value)) this.bindings.bind(value);
  }

  private textOf(value: Value): Level {
    if (!isNumeric(value)) return NO_PRECISION;
    return this.bindings.isNested(value) ? (this.computed.get(value) as Level) : this.of(value);
  }

  private owedBy(value: Value): Level {
    return (this.bindings.isNested(value) ? this.owed.get(value) : undefined) ?? NO_PRECISION;
  }
}

/** Adds what the values are made of, through moves and params. */
function spread(values: Set<Value>, passes: (param: Value) => boolean): void {
  for (const value of values) {
    if (isParam(value) && passes(value)) for (const { operands } of value.join.jumps) values.add(operands[value.index]);
    else if (isInstruction(value) && isMove(value)) for (const source of sourcesOf(value)) values.add(source);
  }
}

function isNumeric(value: Value): boolean {
  return !isConstant(value) && hasPrecision(value.type) && !value.type.isHandle;
}

function isMove({ op, type }: Instruction): boolean {
  return MOVES.has(op) && (op !== Op.Construct || hasPrecision(type));
}

function sourcesOf({ op, operands }: Instruction): readonly Value[] {
  return op === Op.Select ? operands.slice(1) : op === Op.ExtractDynamic ? operands.slice(0, 1) : operands;
}

/** Comparisons, conversions and derivatives count. */
function isArithmetic({ op, operands }: Instruction): boolean {
  const computes = op.evaluator !== undefined || op === Op.Ddx || op === Op.Ddy || op === Op.Fwidth;
  return computes && !MOVES.has(op) && operands[0].type.width > 1;
}

function memberAt({ operands, literals }: Instruction): Member | undefined {
  let { type } = operands[0];
  let member: Member | undefined;
  for (const index of literals) {
    member = type.members[index] ?? member;
    type = type.part(index);
  }
  return member;
}
