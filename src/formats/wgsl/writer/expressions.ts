/** The expressions for values: names, constants and places. `operations.ts` has those for the ops. */

import { FREE, SIGNED, TIED } from '../../../analysis/signs.ts';
import { type Constant, constantIndex, isConstant } from '../../../ir/constants.ts';
import type { Decorated } from '../../../ir/decorations.ts';
import { SpellingBudget } from '../../../ir/extent.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import * as Op from '../../../ir/ops/index.ts';
import { originOf } from '../../../ir/pointers.ts';
import { F16, type Type, vectorOf } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { unsupported } from '../../../ir/wgsl.ts';
import type { Bindings } from '../../structured/bindings.ts';
import type { Cursor } from '../../structured/body.ts';
import { call, type Expression, indexed, literal, member, unary, word } from '../../structured/expression.ts';
import type { Context } from './context.ts';
import { scalarLiteral, type Typing } from './literals.ts';
import { SIGN_RULES } from './sign-rules.ts';
import { isWrapper } from './types.ts';

/** What an instruction computes, given the means to spell its operands. */
type Operation = (inst: Instruction, from: Expressions) => Expression;

export class Expressions {
  readonly cx: Context;
  /** Undefined outside functions, as `cursor` is. */
  readonly bindings: Bindings | undefined;
  private readonly cursor: Cursor | undefined;
  private readonly spell: Operation;
  private readonly budget = new SpellingBudget();

  constructor(cx: Context, spell: Operation, bindings?: Bindings, cursor?: Cursor) {
    this.cx = cx;
    this.spell = spell;
    this.bindings = bindings;
    this.cursor = cursor;
  }

  operation(inst: Instruction): Expression {
    return this.spell(inst, this);
  }

  isNested(value: Value): boolean {
    return !isConstant(value) && !this.cx.symbols.has(value);
  }

  /** A constant takes whichever sign is asked of it. */
  isSigned(value: Value): boolean {
    if (isConstant(value)) return value.type.scalar.kind === 'int';
    return this.cx.signs.of(value) === SIGNED;
  }

  /** A pointer gives the place that it points to. */
  of(value: Value, signed = this.isSigned(value), typing: Typing = 'given'): Expression {
    if (isConstant(value)) {
      this.budget.spell(value);
      return this.constant(value, signed, typing);
    }
    let own = this.cx.symbols.get(value) ?? this.spell(value as Instruction, this);
    if (value.op === Op.Param && value.type.kind === 'pointer' && value.type.mode !== 'handle') own = unary('*', own);
    if (value.type.scalar.kind !== 'int' || signed === this.isSigned(value)) return own;
    return call(this.cx.types.of(value.type, signed), [own]);
  }

  /** With the sign that the instruction demands. */
  operand(inst: Instruction, index: number, typing: Typing = 'given'): Expression {
    const value = inst.operands[index];
    const demand = value.type.scalar.kind === 'int' ? SIGN_RULES.operandSign(inst, index) : FREE;
    const signed = demand === FREE ? undefined : (demand === TIED ? this.cx.signs.tiedTo(inst) : demand) === SIGNED;
    return this.of(value, signed, typing);
  }

  /** The same, which must have its exact type, as a value that WGSL does not evaluate early. */
  atRunTime(expression: Expression): Expression {
    return expression.isStatic && this.cursor !== undefined ? this.cursor.bind('k', expression) : expression;
  }

  /** The variable that a handle or pointer comes from, through any calls. */
  declarationOf(value: Value): Decorated {
    let source = value;
    while (source.op !== Op.Variable)
      source =
        this.cx.argumentFor.get(source) ??
        (source.op === Op.Load ? (source as Instruction).operands[0] : this.root(source));
    return source as Instruction;
  }

  /** The part that constant or variable steps lead to, in a place or a value. */
  part(whole: Expression, type: Type, steps: readonly (Value | number)[]): Expression {
    let node = whole;
    let within = type;
    for (const step of steps) {
      const index = typeof step === 'number' ? step : constantIndex(step);
      if (within.kind === 'struct') {
        if (!isWrapper(within)) node = member(node, this.cx.types.member(within, index as number));
      } else if (index !== undefined && (index < within.count || (within.isRuntimeArray && index < 2 ** 24))) {
        node = within.kind === 'vector' ? member(node, 'xyzw'[index]) : indexed(node, literal(index));
      } else {
        const value = typeof step === 'number' ? this.cx.constants.i32(step) : step;
        node = indexed(node, this.atRunTime(this.of(value, undefined, 'default')));
      }
      within = within.part(index ?? 0);
    }
    return node;
  }

  private root(pointer: Value): Value {
    const origin = originOf(pointer);
    return origin !== pointer ? origin : unsupported('a choice between pointers or between textures');
  }

  private constant(constant: Constant, signed: boolean, typing: Typing): Expression {
    const { names, types, constants } = this.cx;
    const { type, op, parts } = constant;
    if (type.isScalar) {
      if (type.width !== 32) types.of(type);
      if (op !== Op.Constant) return this.constant(constants.zero(type), signed, typing);
      return Number.isFinite(constant.number) ? this.scalar(constant, signed, typing) : this.special(constant);
    }
    if (op !== Op.Constant || constant === constants.zero(type)) return call(types.of(type, signed), []);
    const splat = constant.splat;
    const isInferred = type.kind === 'array' || (typing === 'given' && type.kind === 'vector');
    const args = (splat === undefined ? parts : [splat]).map((part, index) => {
      // naga cannot convert an abstract array that is an element of another.
      const isExample = type.kind === 'array' && ((index === 0 && typing !== 'given') || part.type.kind === 'array');
      return this.constant(part, type.isAggregate ? type.part(index).signed : signed, isExample ? 'exact' : 'given');
    });
    const node = call(isInferred ? types.inferred(type, signed) : types.of(type, signed), args);
    return node.isStatic ? names.phrase('const', node) : node;
  }

  /** The shortest decimal of a float takes a search, so the usual form is kept. */
  private scalar(constant: Constant, signed: boolean, typing: Typing): Expression {
    const { floats, names } = this.cx;
    const isUsual = typing === 'given' && constant.type.kind === 'float';
    const spelled = (isUsual && floats.get(constant)) || scalarLiteral(constant, signed, typing, names.minify);
    if (isUsual) floats.set(constant, spelled);
    return spelled;
  }

  /** WGSL has no literal for a NaN or an infinity, and refuses a const-expression that gives one. */
  private special({ type, bits }: Constant): Expression {
    if (this.bindings === undefined) unsupported('a NaN or an infinity outside a function');
    const pattern = this.atRunTime(literal(`0x${bits.toString(16)}u`));
    if (type !== F16) return call(word('bitcast', [word('f32')]), [pattern]);
    return member(call(word('bitcast', [this.cx.types.of(vectorOf(F16, 2))]), [pattern]), 'x');
  }
}
