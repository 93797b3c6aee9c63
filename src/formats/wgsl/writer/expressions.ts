/** The text of values: names, constants and places. `operations.ts` has that of the ops. */

import { FREE, SIGNED, type Signs, TIED } from '../../../analysis/signs.ts';
import { type Constant, type ConstantPool, constantIndex, isConstant } from '../../../ir/constants.ts';
import type { Decorated } from '../../../ir/decorations.ts';
import { SpellingBudget } from '../../../ir/extent.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Func } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import { originOf } from '../../../ir/pointers.ts';
import { F16, type Type, vectorOf } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { unsupported } from '../../../ir/wgsl.ts';
import type { Bindings } from './bindings.ts';
import type { Effects } from './effects.ts';
import type { HostNames } from './host-names.ts';
import { literal, type Typing } from './literals.ts';
import type { Names } from './names.ts';
import { operation } from './operations.ts';
import { SIGN_RULES } from './sign-rules.ts';
import { call, type Expression, postfix, primary, type Statement, unary } from './syntax.ts';
import { isWrapper, type Types } from './types.ts';

/** What all the functions of a module share. */
export interface Context {
  readonly constants: ConstantPool;
  readonly names: Names;
  readonly types: Types;
  readonly signs: Signs;
  readonly effects: Effects;
  /** The placeholder of everything that has been declared. */
  readonly symbols: Map<Value | Func, string>;
  /** For each param of a function, what one of its calls passes. */
  readonly argumentFor: ReadonlyMap<Value, Value>;
  readonly host: HostNames;
}

export class Expressions {
  readonly cx: Context;
  /** Undefined outside functions. */
  readonly bindings: Bindings | undefined;
  /** Where the statement in hand will go. */
  statements: Statement[] = [];
  private readonly budget = new SpellingBudget();

  constructor(cx: Context, bindings?: Bindings) {
    this.cx = cx;
    this.bindings = bindings;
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
    this.budget.spell(value);
    if (isConstant(value)) return this.constant(value, signed, typing);
    const symbol = this.cx.symbols.get(value);
    let own: Expression;
    if (symbol === undefined) own = operation(value as Instruction, this);
    else if (value.op === Op.Param && value.type.kind === 'pointer' && value.type.mode !== 'handle')
      own = unary('*', primary(symbol));
    else own = primary(symbol, value.op === Op.SpecConstant || this.cx.effects.isTable(value));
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
    if (!expression.isStatic || this.bindings === undefined) return expression;
    const name = this.cx.names.declare('local', 'k');
    this.statements.push(`let ${name} = ${expression.text}`);
    return primary(name);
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
    let text = whole;
    let within = type;
    for (const step of steps) {
      const index = typeof step === 'number' ? step : constantIndex(step);
      if (within.kind === 'struct') {
        if (!isWrapper(within)) text = postfix(text, `.${this.cx.types.member(within, index as number)}`);
      } else if (index !== undefined && (index < within.count || (within.isRuntimeArray && index < 2 ** 24))) {
        text = postfix(text, within.kind === 'vector' ? `.${'xyzw'[index]}` : `[${index}]`);
      } else {
        const value = typeof step === 'number' ? this.cx.constants.i32(step) : step;
        const subscript = this.atRunTime(this.of(value, undefined, 'default'));
        text = postfix(text, `[${subscript.text}]`, text.isStatic && subscript.isStatic);
      }
      within = within.part(index ?? 0);
    }
    return text;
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
      return Number.isFinite(constant.number)
        ? literal(constant, signed, typing, names.minify)
        : this.special(constant);
    }
    if (op !== Op.Constant || constant === constants.zero(type)) return call(types.of(type, signed), []);
    const splat = constant.splat;
    const isInferred = type.kind === 'array' || (typing === 'given' && type.kind === 'vector');
    const args = (splat === undefined ? parts : [splat]).map((part, index) => {
      const isExample = type.kind === 'array' && index === 0 && typing !== 'given';
      return this.constant(part, type.isAggregate ? type.part(index).signed : signed, isExample ? 'exact' : 'given');
    });
    const text = call(isInferred ? types.inferred(type, signed) : types.of(type, signed), args);
    return text.isStatic ? primary(names.phrase('const', text.text), true) : text;
  }

  /** WGSL has no literal for a NaN or an infinity, and refuses a const-expression that gives one. */
  private special({ type, bits }: Constant): Expression {
    if (this.bindings === undefined) unsupported('a NaN or an infinity outside a function');
    const word = this.atRunTime(primary(`0x${bits.toString(16)}u`, true));
    if (type !== F16) return call('bitcast<f32>', [word]);
    return postfix(call(`bitcast<${this.cx.types.of(vectorOf(F16, 2))}>`, [word]), '.x');
  }
}
