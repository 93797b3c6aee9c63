/** The expressions for values: names, constants and places. `operations.ts` has those for the ops. */
import { FREE, SIGNED, TIED } from '../../../analysis/signs.ts';
import { constantIndex, isConstant } from '../../../ir/constants.ts';
import { SpellingBudget } from '../../../ir/extent.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { call, type Expression, indexed, literal, member } from '../../structured/expression.ts';
import type { Context } from './context.ts';
import { constantText } from './literals.ts';
import { SIGN_RULES } from './sign-rules.ts';

/** Stands for a block that has no instance name. */
export const NO_INSTANCE = literal('');

export abstract class Expressions {
  readonly cx: Context;
  private readonly budget = new SpellingBudget();

  constructor(cx: Context) {
    this.cx = cx;
  }

  abstract operation(inst: Instruction): Expression;

  /** A variable that holds an operand whose text is a constant expression. */
  abstract atRunTime(inst: Instruction, index: number, text: Expression): Expression;

  /** A constant takes whichever sign is asked of it. */
  isSigned(value: Value): boolean {
    return isConstant(value) ? value.type.scalar.kind === 'int' : this.cx.signs.of(value) === SIGNED;
  }

  /** A pointer gives the place that it points to. */
  of(value: Value, signed = this.isSigned(value)): Expression {
    if (isConstant(value)) {
      this.budget.spell(value);
      return constantText(value, signed, this.cx);
    }
    const own = this.cx.symbols.get(value) ?? this.operation(value as Instruction);
    if (value.type.scalar.kind !== 'int' || signed === this.isSigned(value)) return own;
    return call(this.cx.types.of(value.type, signed), [own]);
  }

  /** With the sign that the instruction demands. */
  operand(inst: Instruction, index: number): Expression {
    return this.of(inst.operands[index], this.takesSigned(inst, index));
  }

  protected takesSigned(inst: Instruction, index: number): boolean {
    const value = inst.operands[index];
    const demand = value.type.scalar.kind === 'int' ? SIGN_RULES.operandSign(inst, index) : FREE;
    return demand === FREE ? this.isSigned(value) : (demand === TIED ? this.cx.signs.tiedTo(inst) : demand) === SIGNED;
  }

  /** The part that constant or variable steps lead to, in a place or a value. */
  part(whole: Expression, type: Type, steps: readonly (Value | number)[]): Expression {
    let node = whole;
    let within = type;
    for (const step of steps) {
      const known = typeof step === 'number' ? step : isConstant(step) ? (constantIndex(step) ?? 0) : undefined;
      // A browser refuses a constant out of range, and clamps any other index.
      const index = Math.min(Math.max((known ?? 0) | 0, 0), within.count - 1);
      if (known === undefined) node = indexed(node, inRange(this.of(step as Value), within.count));
      else if (within.kind === 'vector') node = member(node, 'xyzw'[index]);
      else if (within.kind !== 'struct') node = indexed(node, literal(index));
      else {
        const { name } = this.cx.types.struct(within).members[index];
        node = node === NO_INSTANCE ? { ...literal(name), isStatic: false } : member(node, name);
      }
      within = within.part(index);
    }
    return node;
  }
}

export function swizzle(vector: Expression, lanes: readonly number[]): Expression {
  return member(vector, lanes.map((lane) => 'xyzw'[lane]).join(''));
}

/** An index that the browser can compute, though the optimizer has not, must be in range too. */
function inRange(index: Expression, count: number): Expression {
  return index.isStatic
    ? call('int', [call('clamp', [call('float', [index]), literal('0.'), literal(`${count - 1}.`)])])
    : index;
}
