import { type Constant, isConstant } from './constants.ts';
import type { Decoration } from './decorations.ts';
import type { Instruction, OpaqueArgument, OpaqueInfo } from './instruction.ts';
import type { Join } from './join.ts';
import type { Func, Module } from './module.ts';
import * as Op from './ops/index.ts';
import { typesNamedBy, valuesNamedBy } from './type-references.ts';
import { arrayOf, pointerTo, setMembers, Type } from './types.ts';
import { Value } from './value.ts';
import { joinsOf, walkModule } from './walk.ts';

/**
 * Points a copied module at its own globals and functions wherever they are named without being
 * operands: in types, decorations, calls, opaque instructions and entry points.
 */
export class Relinker {
  private readonly module: Module;
  private readonly globals: ReadonlyMap<Value, Value>;
  private readonly functions: ReadonlyMap<Func, Func>;
  private readonly types = new Map<Type, Type>();

  constructor(module: Module, globals: ReadonlyMap<Value, Value>, functions: ReadonlyMap<Func, Func>) {
    this.module = module;
    this.globals = globals;
    this.functions = functions;
  }

  run(): void {
    walkModule(this.module, (inst) => this.instruction(inst));
    for (const func of this.module.functions) {
      func.returnType = this.type(func.returnType);
      func.decorations = this.decorations(func.decorations);
      this.params(func.entry);
    }
    for (const entry of this.module.entryPoints) {
      entry.func = this.func(entry.func);
      entry.decorations = this.decorations(entry.decorations);
      entry.interface = entry.interface.flatMap(
        (global) => (this.globals.get(global) as Instruction | undefined) ?? [],
      );
    }
  }

  private instruction(inst: Instruction): void {
    inst.type = this.type(inst.type);
    inst.decorations = this.decorations(inst.decorations);
    for (const [index, operand] of inst.operands.entries()) {
      if (isConstant(operand) && this.type(operand.type) !== operand.type)
        inst.setOperand(index, this.constant(operand));
    }
    for (const edge of inst.edges) this.instruction(edge);
    if (inst.op.isConstruct) for (const join of joinsOf(inst)) this.params(join);
    else if (inst.op === Op.Call) inst.payload = this.func(inst.callee);
    else if (inst.op.isOpaque) inst.payload = this.opaque(inst.opaque);
  }

  private params(join: Join): void {
    for (const param of join.params) param.type = this.type(param.type);
  }

  private opaque({ name, type, args }: OpaqueInfo): OpaqueInfo {
    const relinked = (arg: OpaqueArgument): OpaqueArgument => {
      if (arg.kind === 'function') return { ...arg, func: this.func(arg.func) };
      return 'type' in arg ? { ...arg, type: this.type(arg.type) } : arg;
    };
    return { name, type: type && this.type(type), args: args.map(relinked) };
  }

  private func(func: Func): Func {
    return this.functions.get(func) ?? func;
  }

  protected value(value: Value): Value {
    return isConstant(value) ? this.constant(value) : (this.globals.get(value) ?? value);
  }

  private constant(constant: Constant): Constant {
    const { constants } = this.module;
    const type = this.type(constant.type);
    if (type === constant.type) return constant;
    if (constant.op !== Op.Constant) return constant.op === Op.Null ? constants.zero(type) : constants.undef(type);
    return constants.composite(type, constant.parts.map(this.constant, this));
  }

  private decorations(decorations: readonly Decoration[]): readonly Decoration[] {
    if (decorations.length === 0) return decorations;
    return decorations.map(({ kind, args }) => ({
      kind,
      args: args.map((arg) => (arg instanceof Value ? this.value(arg) : arg)),
    }));
  }

  protected type(type: Type): Type {
    if (type.width > 0) return type;
    if (!this.types.has(type)) this.settle(type);
    return this.types.get(type) as Type;
  }

  /** A type is made anew only if a global can be reached from it. */
  private settle(type: Type): void {
    const reached = new Set([type]);
    for (const inner of reached) {
      if (this.types.get(inner) === inner) continue;
      if (!valuesNamedBy(inner).every(isConstant)) {
        this.rebuild(type);
        return;
      }
      for (const next of typesNamedBy(inner)) reached.add(next);
    }
    for (const inner of reached) this.types.set(inner, inner);
  }

  protected rebuild(type: Type): void {
    const { kind, mode, element, specLength, count, stride, opaque, name, isHandle } = type;
    if (kind === 'pointer') this.types.set(type, pointerTo(mode, this.type(element), stride));
    else if (kind === 'array') {
      this.types.set(type, arrayOf(this.type(element), specLength ? this.lengthOf(specLength) : count, stride));
    } else {
      // Known before its members are, since they may point back to it.
      const twin = Object.assign(new Type(kind), { name, isHandle, decorations: this.decorations(type.decorations) });
      this.types.set(type, twin);
      twin.opaque = opaque && { name: opaque.name, args: opaque.args.map(this.typeArgument, this) };
      const members = type.members.map((field) => ({
        name: field.name,
        type: this.type(field.type),
        decorations: this.decorations(field.decorations),
      }));
      setMembers(twin, members);
    }
  }

  protected lengthOf(specLength: Value): number | Value {
    return this.value(specLength);
  }

  private typeArgument(arg: number | Type | Value): number | Type | Value {
    return typeof arg === 'number' ? arg : arg instanceof Type ? this.type(arg) : this.value(arg);
  }
}
