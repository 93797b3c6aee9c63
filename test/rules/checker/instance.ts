/** One typed instance of a rule's search, built as IR, rewritten by the real matcher, and then run both ways. */
import { NoInfinity, NoNaN, NoSignedZero, Reassociate, ZeroProduct } from '../../../src/analysis/float-freedom.ts';
import { type Bits, type Data, floatFormat } from '../../../src/ir/bits.ts';
import { Builder } from '../../../src/ir/builder.ts';
import { type Constant, isConstant } from '../../../src/ir/constants.ts';
import type { Instruction } from '../../../src/ir/instruction.ts';
import { Func, type Module } from '../../../src/ir/module.ts';
import * as Op from '../../../src/ir/ops/index.ts';
import { type Type, VOID } from '../../../src/ir/types.ts';
import type { Value } from '../../../src/ir/value.ts';
import type { Rewrite } from '../../../src/rules/instantiator.ts';
import { Matcher } from '../../../src/rules/matcher.ts';
import type { Variable } from '../../../src/rules/pattern.ts';
import type { RuleTable } from '../../../src/rules/table.ts';
import type { Typed } from './typings.ts';

/** Gives a variable its value. `fresh` adds a parameter. */
export type Binder = (variable: Variable, type: Type, builder: Builder, fresh: (type: Type) => Value) => Value;

export class Instance {
  readonly func = new Func(undefined, VOID);
  readonly root: Instruction;
  readonly rewrite: Rewrite | undefined;
  /** The values of the search's nodes, of which the rule's freedoms speak. */
  private readonly searched: Value[] = [];
  private readonly bindings = new Map<Variable, Value>();

  constructor(module: Module, table: RuleTable, typed: Typed, bind: Binder) {
    const builder = new Builder(module).atEnd(this.func.body);
    const fresh = (type) => this.func.entry.addParam(type);
    const bound = (variable) => this.bindings.get(variable);
    const build = ({ pattern, type, operands }: Typed): Value => {
      let value: Value;
      if (pattern.kind === 'literal') {
        value = module.constants.of(type, pattern.number(type.width, { bound }));
      } else if (pattern.kind === 'variable') {
        value = bound(pattern) ?? bind(pattern, type, builder, fresh);
        this.bindings.set(pattern, value);
      } else {
        const values = operands.map(build);
        value = builder.emitAs(
          type,
          pattern.op,
          pattern.op === Op.Construct ? new Array(type.lanes).fill(values[0]) : values,
        );
      }
      this.searched.push(value);
      return value;
    };
    this.root = build(typed) as Instruction;
    this.rewrite = new Matcher(table, module, 'relaxed').rewrite(this.root);
  }

  /** A function from the parameters' data to whether the replacement is right for them, or undefined if anything is. */
  tester(): (args: readonly Data[]) => boolean | undefined {
    const { rule, value } = this.rewrite;
    const insts = this.func.body.instructions();
    const values = [
      ...new Set<Value>([...this.func.params, ...insts, ...insts.flatMap((inst) => inst.operands), value]),
    ];
    const registers = values.map((held) => (isConstant(held) ? held.data : undefined));
    const program = insts.map((inst) => ({
      evaluate: inst.op.evaluator(inst),
      sources: inst.operands.map((operand) => values.indexOf(operand)),
      args: [] as Data[],
      result: values.indexOf(inst),
    }));
    const floatsIn = (list: Value[]) => {
      const floats = list.filter(({ type }) => type.scalar.kind === 'float').map((held) => values.indexOf(held));
      return () => {
        const numbers = [];
        for (const at of floats) for (const bits of lanesOf(registers[at])) numbers.push(decode(bits, values[at].type));
        return numbers;
      };
    };
    const [searchedFloats, allFloats] = [floatsIn(this.searched), floatsIn(values)];
    const [expected, actual] = [values.indexOf(this.root), values.indexOf(value)];
    const type = value.type.kind === 'struct' ? value.type.part(0) : value.type;

    return (inputs) => {
      for (let i = 0; i < inputs.length; i++) registers[i] = inputs[i];
      for (const { evaluate, sources, args, result } of program) {
        for (let i = 0; i < sources.length; i++) args[i] = registers[sources[i]];
        registers[result] = evaluate(args);
      }
      if (registers[expected] === undefined) return undefined;
      if (registers[expected] === registers[actual]) return true;
      if (rule.needs !== 0 && searchedFloats().some((x) => isExcused(x, rule.needs))) return undefined;
      const tolerance =
        rule.needs & Reassociate ? toleranceFor(rule.isLowering ? searchedFloats() : allFloats(), type) : 0;
      if (tolerance === undefined) return undefined;
      const [want, got] = [lanesOf(registers[expected]), lanesOf(registers[actual])];
      if (want.every((bits) => bits === undefined)) return undefined;
      const isFree = (bits) => bits === undefined || (rule.needs & ZeroProduct && Number.isNaN(decode(bits, type)));
      return want.every((bits, lane) => isFree(bits) || agree(bits, got[lane], type, rule.needs, tolerance));
    };
  }

  describe(args: readonly Data[]): string {
    const show = (data: Data, type: Type) =>
      lanesOf(data).map((bits) => (type.scalar.kind === 'float' ? decode(bits, type) : bits));
    const constants = [...this.bindings].filter(([, value]) => isConstant(value));
    return [
      ...this.func.params.map(({ type }, index) => `${type.scalar.kind}${type.width} ${show(args[index], type)}`),
      ...constants.map(([{ name }, value]) => `${name} = ${show((value as Constant).data, value.type)}`),
    ].join('; ');
  }
}

function lanesOf(data: Data): (Bits | undefined)[] {
  if (typeof data !== 'object') return [data];
  return (typeof data[0] === 'object' ? data.flat() : data) as Bits[];
}

function decode(bits: Bits | undefined, type: Type): number {
  return bits === undefined ? Number.NaN : floatFormat(type.width).decode(bits);
}

function isExcused(x: number, needs: number): boolean {
  return Number.isNaN(x) ? (needs & NoNaN) !== 0 : !Number.isFinite(x) && (needs & NoInfinity) !== 0;
}

/** Some roundings of the largest value met. Undefined near the ends of the type's range, where errors have no such bound. */
function toleranceFor(floats: number[], type: Type): number | undefined {
  const magnitudes = floats.filter((x) => Number.isFinite(x) && x !== 0).map(Math.abs);
  if (magnitudes.some((x) => x > 2 ** 7 || x < 2 ** -7)) return undefined;
  return Math.max(1, ...magnitudes) * { 16: 2 ** -6, 32: 2 ** -18, 64: 2 ** -46 }[type.width] || 0;
}

function agree(want: Bits, got: Bits | undefined, type: Type, needs: number, tolerance: number): boolean {
  if (want === got) return true;
  if (got === undefined || type.scalar.kind !== 'float') return false;
  const [x, y] = [decode(want, type), decode(got, type)];
  if (x === 0 && y === 0) return (needs & NoSignedZero) !== 0;
  return (Number.isNaN(x) && Number.isNaN(y)) || Math.abs(x - y) <= tolerance;
}
