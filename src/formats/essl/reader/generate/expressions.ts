/** Emits expressions, left to right. */
import { type Constant, constantIndex, isConstant } from '../../../../ir/constants.ts';
import { type Precision, precisionOf } from '../../../../ir/essl.ts';
import type { Func, Module } from '../../../../ir/module.ts';
import * as Op from '../../../../ir/ops/index.ts';
import type { Region } from '../../../../ir/region.ts';
import { I32, type Type, VOID, vectorOf } from '../../../../ir/types.ts';
import { Flag, type Value } from '../../../../ir/value.ts';
import { holdsSampler, precisionClassOf } from '../../types.ts';
import { Emitter } from '../emitter.ts';
import {
  type Build,
  type Expression,
  highestPrecision,
  type Node,
  type Parameter,
  rootOf,
  Trait,
  type UserFunction,
  type Variable,
} from '../tree.ts';

/** Where an expression is stored: in all that a pointer reaches, or in some lanes of it. */
interface Place {
  readonly pointer: Value;
  readonly lanes?: readonly number[];
}

export function flagsOf(precision: Precision | undefined): number {
  return precision === undefined || precision === 'highp' ? 0 : Flag.Relaxed;
}

export abstract class ExpressionGenerator extends Emitter {
  /** A pointer to each variable, or its value if it needs no memory. */
  protected readonly bound = new Map<Variable, Value>();
  /** Instructions go at its end. */
  protected region: Region;
  private readonly tables = new Map<Constant, Value>();

  constructor(module: Module) {
    super(module);
    this.region = module.globals;
  }

  protected abstract funcOf(callee: UserFunction): Func;

  protected enter(region: Region): void {
    this.region = region;
    this.builder.atEnd(region);
  }

  protected temporary(type: Type, precision: Precision | undefined, value: Value, name?: string): Value {
    const variable = this.builder.variable('function', type, name);
    variable.flags = flagsOf(precision);
    this.builder.store(variable, value);
    return variable;
  }

  /** `wanted` is the precision of its consumer, which counts where it has none of its own. */
  protected value(expression: Expression, wanted?: Precision): Value {
    if (expression.kind === 'constant') return expression.detail;
    const { builder } = this;
    const outer = builder.flags;
    const precision = expression.precision ?? (precisionClassOf(expression.type) && wanted);
    builder.flags = flagsOf(precision);
    const value = this.computed(expression, precision);
    builder.flags = outer;
    return value;
  }

  private computed(expression: Exclude<Expression, Node<'constant'>>, precision: Precision | undefined): Value {
    const { args } = expression;
    switch (expression.kind) {
      case 'variable': {
        const bound = this.bound.get(expression.detail) as Value;
        return bound.type.kind === 'pointer' ? this.builder.load(bound) : bound;
      }
      case 'swizzle':
        return this.swizzle(this.value(args[0], precision), expression.detail);
      case 'part':
        return this.partOf(expression, precision);
      case 'apply': {
        const { build, params } = expression.detail;
        if (params !== undefined) return this.passing(params, args, precision, (values) => build(this, values));
        return build(
          this,
          args.map((arg, index) => this.value(arg, precision ?? memberPrecision(expression.type, index))),
        );
      }
      case 'call': {
        const callee = expression.detail;
        return this.passing(callee.params, args, undefined, (values) => this.builder.call(this.funcOf(callee), values));
      }
      case 'assign':
        return this.assign(expression);
      case 'choose':
        return this.choose(expression, precision);
      case 'sequence':
        this.value(args[0]);
        return this.value(args[1], precision);
    }
  }

  private partOf(expression: Node<'part'>, precision: Precision | undefined): Value {
    const [base, selector] = expression.args;
    const isInMemory = this.bound.get(rootOf(base) as Variable)?.type.kind === 'pointer';
    if (base.type.kind !== 'vector' && (isInMemory || holdsSampler(base.type)))
      return this.builder.load(this.place(expression).pointer);
    const whole = this.value(base, precision);
    const index = this.value(selector);
    if (selector.kind === 'constant') return this.part(whole, constantIndex(index) as number);
    if (base.type.kind === 'vector') return this.op(Op.ExtractDynamic, [whole, index]);
    const memory = isConstant(whole) ? this.table(base, whole) : this.temporary(base.type, base.precision, whole);
    return this.builder.load(this.builder.access(memory, [index]));
  }

  /** Memory that holds a constant, so that it can be indexed. */
  private table({ type, precision }: Expression, constant: Constant): Value {
    const known = this.tables.get(constant);
    if (known?.type.element === type && known.flags === flagsOf(precision)) return known;
    const table = this.builder.atEnd(this.builder.module.globals).variable('private', type);
    this.enter(this.region);
    table.setOperands([constant]);
    table.flags = flagsOf(precision);
    this.tables.set(constant, table);
    return table;
  }

  private place(expression: Expression): Place {
    if (expression.kind === 'variable') return { pointer: this.bound.get(expression.detail) as Value };
    const [base, selector] = expression.args;
    if (expression.kind === 'sequence') {
      this.value(base);
      return this.place(selector);
    }
    const { pointer, lanes } = this.place(base);
    let index: Value;
    if (expression.kind === 'swizzle') {
      const chosen = expression.detail.map((lane) => lanes?.[lane] ?? lane);
      if (chosen.length > 1) return { pointer, lanes: chosen };
      index = this.constants.i32(chosen[0]);
    } else {
      index = this.value(selector);
      if (lanes !== undefined && selector.kind === 'constant')
        index = this.constants.i32(lanes[selector.detail.number]);
      else if (lanes !== undefined)
        index = this.op(Op.ExtractDynamic, [this.constants.fromData(vectorOf(I32, lanes.length), lanes), index]);
    }
    return { pointer: this.builder.access(pointer, [index]) };
  }

  private read({ pointer, lanes }: Place, precision: Precision | undefined): Value {
    const whole = this.builder.load(pointer);
    const value = lanes === undefined ? whole : this.swizzle(whole, lanes);
    whole.flags = value.flags = flagsOf(precision);
    return value;
  }

  private write({ pointer, lanes }: Place, value: Value): void {
    const { count } = pointer.type.element;
    if (lanes === undefined) this.builder.store(pointer, value);
    else {
      const sources = Array.from({ length: count }, (_, lane) => lanes.indexOf(lane));
      const spread = this.swizzle(
        value,
        sources.map((lane) => (lane < 0 ? Op.UNDEFINED_LANE : lane)),
      );
      const mask = lanes.reduce((bits, lane) => bits | (1 << lane), 0);
      this.op(Op.Store, [pointer, spread], lanes.length === count ? undefined : [mask]);
    }
  }

  private assign({ args, detail: { build, givesOld } }: Node<'assign'>): Value {
    const [target, source] = args;
    const place = this.place(target);
    const operand = this.value(source, target.precision);
    const old = build && this.read(place, target.precision);
    this.builder.flags = flagsOf(highestPrecision(args));
    const value = old === undefined ? operand : (build as Build)(this, [old, operand]);
    this.write(place, value);
    return givesOld ? (old as Value) : value;
  }

  /** Arguments are copied in before the call, and out after it. WebGL zeroes an `out` parameter. */
  private passing(
    params: readonly Parameter[],
    args: readonly Expression[],
    precision: Precision | undefined,
    call: (values: Value[]) => Value,
  ): Value {
    const outputs: [Place, Value, Precision | undefined][] = [];
    const values = args.map((arg, index) => {
      const { type, passing, precision: own = precision } = params[index];
      // A texture's coordinates do not take the precision of its sampler.
      if (passing === 'in') return this.value(arg, params[index].precision);
      const place = this.place(arg);
      if (passing === 'reference' || holdsSampler(type)) return place.pointer;
      const copy = this.temporary(
        type,
        own,
        passing === 'out' ? this.constants.zero(type) : this.read(place, arg.precision),
      );
      outputs.push([place, copy, own]);
      return copy;
    });
    const result = call(values);
    for (const [place, pointer, own] of outputs) {
      this.builder.flags = flagsOf(own);
      this.write(place, this.read({ pointer }, own));
    }
    return result;
  }

  private choose({ args, detail: operator, type }: Node<'choose'>, precision: Precision | undefined): Value {
    const [first, ...arms] = args;
    const test = this.value(first);
    if (type.isScalarOrVector && arms.every(({ traits }) => !(traits & Trait.Guarded))) {
      const values = arms.map((arm) => this.value(arm, precision));
      return this.op(operator === '?' ? Op.Select : operator === '&&' ? Op.And : Op.Or, [test, ...values]);
    }
    const { builder, region } = this;
    const branch = builder.if(test);
    const sides = operator === '||' ? [undefined, arms[0]] : [arms[0], arms[1]];
    for (const [index, side] of sides.entries()) {
      this.enter(branch.regions[index]);
      const value = side === undefined ? this.constants.bool(index === 0) : this.value(side, precision);
      builder.jump(branch.target, type === VOID ? [] : [value]);
    }
    this.enter(region);
    if (type === VOID) return branch;
    const result = branch.target.addParam(type);
    result.flags = builder.flags;
    return result;
  }
}

function memberPrecision(type: Type, index: number): Precision | undefined {
  return type.kind === 'struct' ? precisionOf(type.members[index]) : undefined;
}
