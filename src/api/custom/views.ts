/** The read-only faces of a module's values. */
import { TermPrinter } from '../../formats/text/print-terms.ts';
import { simpleType } from '../../formats/text/vocabulary.ts';
import { type Constant, isConstant } from '../../ir/constants.ts';
import { type DecorationKind, findDecoration } from '../../ir/decorations.ts';
import { BurnishError } from '../../ir/error.ts';
import { type Instruction, isInstruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Type } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import type { FloatMode } from '../../passes/pass.ts';
import type { Lane, Value as View } from './surface.ts';

/** What a custom pass may neither change nor look into. */
export function isOpaque(value: Value): boolean {
  return (
    value.op.isOpaque || (isInstruction(value) && value.op !== Op.Variable && value.has(Flag.Pinned | Flag.Volatile))
  );
}

/** One view of each value, and one name of each type, for as long as a pass runs. */
export class Views {
  readonly floatMode: FloatMode;
  private readonly views = new Map<Value, View>();
  private readonly values = new Map<View, Value>();
  private readonly types = new Map<string, Type>();
  private readonly terms = new TermPrinter(true);

  constructor(floatMode: FloatMode) {
    this.floatMode = floatMode;
  }

  of(value: Value): View {
    let view = this.views.get(value);
    if (view === undefined) {
      view = new ValueView(value, this);
      this.views.set(value, view);
      this.values.set(view, value);
    }
    return view;
  }

  behind(view: View): Value {
    const value = this.values.get(view);
    if (value === undefined) throw new BurnishError('expected a value that this run of the pass was given');
    if (isInstruction(value) && value.isRemoved) throw new BurnishError(`this ${view.op} has been removed`);
    return value;
  }

  nameOf(type: Type): string {
    const name = this.terms.type(type);
    this.types.set(name, type);
    return name;
  }

  /** A scalar or vector, or any type that a view has shown. */
  typeNamed(name: string): Type {
    const type = this.types.get(name) ?? simpleType(name);
    if (type === undefined) throw new BurnishError(`unknown type '${name}'`);
    return type;
  }
}

/** Its fields are private to the language, not only to the type checker: what a user can reach, a user will rely on. */
class ValueView implements View {
  readonly #value: Value;
  readonly #views: Views;

  constructor(value: Value, views: Views) {
    this.#value = value;
    this.#views = views;
  }

  get op(): string {
    return isOpaque(this.#value) ? 'opaque' : this.#value.op.name;
  }

  get type(): string {
    return this.#views.nameOf(this.#value.type);
  }

  get name(): string | undefined {
    return this.#value.name;
  }

  get operands(): View[] {
    return this.#instruction?.operands.map((operand) => this.#views.of(operand)) ?? [];
  }

  get literals(): number[] {
    return [...(this.#instruction?.literals ?? [])];
  }

  get lanes(): Lane[] | undefined {
    const value = this.#value;
    if (!isConstant(value) || value.op !== Op.Constant || !value.type.isScalarOrVector) return undefined;
    const lanes = value.type.isScalar ? [value] : value.parts;
    return lanes.every((lane) => lane.op === Op.Constant) ? lanes.map(laneOf) : undefined;
  }

  get isExact(): boolean {
    return this.#views.floatMode === 'exact' || this.#value.has(Flag.Exact | Flag.KeepSpecials);
  }

  get hasOneUse(): boolean {
    return this.#value.hasOneUse();
  }

  decoration(name: string): (number | string | View)[] | undefined {
    const found = this.#instruction && findDecoration(this.#instruction, name as DecorationKind);
    return found?.args.map((arg) => (typeof arg === 'object' ? this.#views.of(arg) : arg));
  }

  get #instruction(): Instruction | undefined {
    return isInstruction(this.#value) && !isOpaque(this.#value) ? this.#value : undefined;
  }
}

function laneOf({ type, bits, number }: Constant): Lane {
  return type.kind === 'float' ? number : type.kind === 'bool' ? bits === 1 : bits;
}
