/** The edits of a custom pass. Each refuses what it can tell is wrong, so that the error's stack names the pass's own line. */

import { known } from '../../compile/names.ts';
import { Builder } from '../../ir/builder.ts';
import { Cloner } from '../../ir/clone.ts';
import { BurnishError } from '../../ir/error.ts';
import { type Instruction, isInstruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { type OpInfo, opNamed, opNames } from '../../ir/ops/op.ts';
import { BOOL, F32, I32, type Type } from '../../ir/types.ts';
import { Flag } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';
import type { PassContext } from '../../passes/pass.ts';
import type { Editor, Lane, Value as View } from './surface.ts';
import { isOpaque, Views } from './views.ts';

const DECLARATIONS: readonly OpInfo[] = [Op.Param, Op.Variable, Op.SpecConstant];

export class ModuleEditor implements Editor {
  readonly #module: Module;
  readonly #views: Views;
  /** Any other would need a capability that the shader may lack. */
  readonly #scalars = new Set<Type>([BOOL, I32, F32]);
  #changed = false;
  #isOpen = true;

  /** `finish` ends the editing, and says whether there was any. */
  static open(context: PassContext): { editor: Editor; finish(): boolean } {
    const editor = new ModuleEditor(context);
    const finish = (): boolean => {
      editor.#isOpen = false;
      return editor.#changed;
    };
    return { editor, finish };
  }

  private constructor({ module, floatMode }: PassContext) {
    this.#module = module;
    this.#views = new Views(floatMode);
    for (const { body } of module.functions)
      walk(body, (inst) => inst.has(Flag.Pinned) || this.#scalars.add(inst.type.scalar));
  }

  instructions(): View[] {
    const views: View[] = [];
    for (const { body } of this.#module.functions) walk(body, (inst) => views.push(this.#views.of(inst)));
    return views;
  }

  constant(typeName: string, ...lanes: Lane[]): View {
    const type = this.#usable(this.#views.typeNamed(typeName));
    if (!type.isScalarOrVector) throw new BurnishError(`a constant is a scalar or a vector, not ${typeName}`);
    if (lanes.length !== 1 && lanes.length !== type.lanes)
      throw new BurnishError(`${typeName} does not have ${lanes.length} lanes`);
    const { constants } = this.#module;
    const parts = Array.from({ length: type.lanes }, (_, index) =>
      constants.of(type.scalar, numberOf(lanes[index % lanes.length], type)),
    );
    return this.#views.of(type.isScalar ? parts[0] : constants.composite(type, parts));
  }

  insertBefore(...[next, opName, views, details = {}]: Parameters<Editor['insertBefore']>): View {
    const place = this.#toEdit(next);
    const op = insertable(opName);
    const operands = views.map((view) => this.#views.behind(view));
    const literals = [...(details.literals ?? [])];
    if (literals.some((literal) => literal !== literal >>> 0))
      throw new BurnishError('a literal is a 32-bit whole number');
    const type =
      details.type === undefined
        ? op.signature.infer(operands, literals)
        : this.#views.typeNamed(details.type).signless;
    if (type === undefined || !op.signature.accepts({ type, operands, literals })) {
      const advice = type === undefined ? ' without a stated type' : '';
      throw new BurnishError(`${opName} does not take (${views.map((view) => view.type).join(', ')})${advice}`);
    }
    this.#usable(type);
    const builder = new Builder(this.#module).replacing(place);
    this.#changed = true;
    return this.#views.of(
      op === Op.Access ? builder.access(operands[0], operands.slice(1)) : builder.emitAs(type, op, operands, literals),
    );
  }

  duplicate(view: View): View {
    const original = this.#plain(view);
    const twin = new Cloner().instruction(original);
    twin.moveBefore(original);
    this.#changed = true;
    return this.#views.of(twin);
  }

  setOperand(view: View, index: number, operand: View): void {
    const inst = this.#toEdit(view);
    const old = view.operands[index];
    if (old === undefined) throw new BurnishError(`this ${view.op} has no operand ${index}`);
    if (old === operand) return;
    inst.setOperand(index, this.#views.behind(operand));
    this.#changed = true;
  }

  replace(view: View, replacement: View): void {
    const inst = this.#plain(view);
    const value = this.#views.behind(replacement);
    if (value === inst) return;
    if (value.type !== inst.type) throw new BurnishError(`${replacement.type} cannot replace ${view.type}`);
    inst.replaceWith(value);
    this.#changed = true;
  }

  remove(view: View): void {
    const inst = this.#plain(view);
    if (inst.hasUses()) throw new BurnishError(`this ${view.op} is still used`);
    inst.remove();
    this.#changed = true;
  }

  #toEdit(view: View): Instruction {
    if (!this.#isOpen) throw new BurnishError('an editor works only while its pass runs');
    const value = this.#views.behind(view);
    if (isInstruction(value) && value.region !== this.#module.globals) return value;
    throw new BurnishError(`this ${view.op} is not an instruction of a function`);
  }

  #plain(view: View): Instruction {
    const inst = this.#toEdit(view);
    if (isOpaque(inst) || isControl(inst.op)) throw new BurnishError(`this ${view.op} must stay`);
    return inst;
  }

  #usable(type: Type): Type {
    if (!type.isScalarOrVector) return type;
    if (type.lanes > 4 || !this.#scalars.has(type.scalar.signless))
      throw new BurnishError(`the shader does not compute with ${this.#views.nameOf(type)}`);
    return type;
  }
}

function isControl(op: OpInfo): boolean {
  return op.isConstruct || op.isTerminator;
}

function insertable(name: string): OpInfo {
  const op = opNamed(name) ?? (opNamed(known('op', name, opNames())) as OpInfo);
  if (isControl(op) || op.isOpaque || op.isConstant || op === Op.Call || DECLARATIONS.includes(op))
    throw new BurnishError(`a custom pass cannot insert ${name}`);
  return op;
}

function numberOf(lane: Lane, { scalar }: Type): number | bigint {
  if (scalar.kind === 'bool' && typeof lane === 'boolean') return Number(lane);
  if (scalar.kind === 'float' && typeof lane === 'number') return lane;
  if (scalar.kind === 'int' && (typeof lane === 'bigint' || Number.isInteger(lane))) return lane as number | bigint;
  throw new BurnishError(`${lane} is no ${scalar.kind}`);
}
