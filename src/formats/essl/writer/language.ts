/** What `BodyBuilder` leaves to the language, for one function. */
import { SIGNED } from '../../../analysis/signs.ts';
import { isConstant } from '../../../ir/constants.ts';
import { beyondEssl, hasWebgl1Limits } from '../../../ir/essl.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Func } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { type Cursor, commutes, type Initializer, type Language } from '../../structured/body.ts';
import type { Expression } from '../../structured/expression.ts';
import type { Statement } from '../../structured/statement.ts';
import { holds } from '../types.ts';
import type { Context } from './context.ts';
import { Expressions } from './expressions.ts';
import type { Level } from './levels.ts';
import { isImplied } from './literals.ts';
import { operation } from './operations.ts';
import type { Precisions } from './precision.ts';

/** What a compound assignment must know of a binary operator. */
export interface Arithmetic {
  readonly commutes: boolean;
  readonly needed: Level;
}

export class Glsl extends Expressions implements Language {
  readonly arithmetic = new Map<Expression, Arithmetic>();
  /** The precision of what is assigned to. */
  readonly places = new Map<Expression, Level>();
  /** Declarations that start the function, where they come between no loop and its header. */
  readonly prologue: Statement[] = [];
  private readonly func: Func;
  private readonly precisions: Precisions;
  private readonly cursor: Cursor;
  /** Those that can have no variable. */
  private readonly pinned: ReadonlySet<Value>;

  constructor(cx: Context, func: Func, precisions: Precisions, cursor: Cursor, pinned: ReadonlySet<Value>) {
    super(cx);
    this.func = func;
    this.precisions = precisions;
    this.cursor = cursor;
    this.pinned = pinned;
  }

  override of(value: Value, signed = this.isSigned(value)): Expression {
    const text = super.of(value, signed);
    if (!isConstant(value) && value.op !== Op.Construct) return text;
    return text.kind === 'call' && this.goesByParts(value.type)
      ? this.declare('parts', value.type, signed, this.levelOf(value), text)
      : text;
  }

  operation(inst: Instruction): Expression {
    const text = operation(inst, this);
    if (text.kind === 'binary' && inst.op !== Op.FNeg)
      this.arithmetic.set(text, { commutes: commutes(inst.op), needed: this.cx.levels.needed(inst) });
    return text;
  }

  /** It has the highest precision, since the operations on it were counted as taking theirs from their users. */
  atRunTime(inst: Instruction, index: number, value: Expression): Expression {
    const { module, names, types, levels } = this.cx;
    if (this.pinned.has(inst) && hasWebgl1Limits(module)) beyondEssl('this index in WebGL 1');
    const name = names.declare('local', 'operand');
    const type = types.at(levels.ceiling, inst.operands[index].type, this.takesSigned(inst, index));
    this.prologue.push({ kind: 'var', name, type, value });
    return name;
  }

  effect(inst: Instruction): Statement[] {
    const value = this.operation(inst);
    return value.kind === 'call' ? [value] : [];
  }

  result(value: Value): Expression {
    return this.of(value, this.cx.signs.ofResult(this.func) === SIGNED);
  }

  initializer(type: Type, signed: boolean, value: Value | undefined, _: boolean, holder: Value): Initializer {
    const level = holder.op === Op.Variable ? this.cx.levels.ofPlace(holder) : this.precisions.of(holder);
    const text = value === undefined || isImplied(value) ? undefined : this.of(value, signed);
    return { type: this.cx.types.at(level, type, signed), value: text };
  }

  /** Adds a variable. */
  declare(hint: string, type: Type, signed: boolean, level: Level, value: Expression | undefined): Expression {
    const name = this.cx.names.declare('local', hint);
    this.places.set(name, level);
    const isWhole = value === undefined || !this.goesByParts(type);
    this.cursor.statements.push({
      kind: 'var',
      name,
      type: this.cx.types.at(level, type, signed),
      value: isWhole ? value : undefined,
    });
    if (!isWhole) this.assign(name, type, value);
    return name;
  }

  /** Adds an assignment. */
  assign(place: Expression, type: Type, value: Expression): void {
    if (!this.goesByParts(type)) this.cursor.statements.push({ kind: 'assignment', place, operator: '', value });
    else
      for (let index = 0; index < type.count; index++) {
        const part = value.kind === 'call' ? value.args[index] : this.part(value, type, [index]);
        this.assign(this.part(place, type, [index]), type.part(index), part);
      }
  }

  /** 1.00 can neither construct nor assign an array. */
  goesByParts(type: Type): boolean {
    return type.isAggregate && this.cx.version === 100 && holds(type, 'array');
  }

  levelOf(value: Value): Level {
    return isConstant(value) ? this.cx.levels.ceiling : this.precisions.of(value);
  }
}
