/**
 * Fixes chosen specialization constants, and with them all that they alone decide: derived constants, lengths of
 * arrays, shapes of cooperative matrices and the size of a workgroup.
 *
 *     %n = spec_constant 4 [SpecId 1]
 *     %twice = iadd %n, %n                  with 1:3, uses of %twice become 6
 *     %cells = variable [f32; %twice]       and the array is an [f32; 6]
 *
 * That changes what the shader does, and its types too, so it is no pass: it comes between pipelines.
 */

import { memberOffset, sizeOf } from '../../analysis/byte-sizes.ts';
import { workgroupSizeOf } from '../../analysis/execution-modes.ts';
import { type Constant, constantIndex, isConstant } from '../../ir/constants.ts';
import { builtInOf, type Decoration, decoration, decorationNumber, hasDecoration } from '../../ir/decorations.ts';
import { BurnishError } from '../../ir/error.ts';
import { checkExtents } from '../../ir/extent.ts';
import { type Instruction, producedBy } from '../../ir/instruction.ts';
import type { EntryPoint, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { Relinker } from '../../ir/relink.ts';
import { parseSpecValue } from '../../ir/spec-values.ts';
import { intType, partAt, type Type } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { walkModule } from '../../ir/walk.ts';
import { Folder } from '../../rules/folder.ts';

export interface Specialization {
  /** As the user spelled them, by `SpecId` or by name. */
  readonly values: Readonly<Record<string, string>>;
  /** If present, all other constants are fixed too: at the value that this has for their id, or else at their default. */
  readonly rest?: ReadonlyMap<number, string>;
}

export function specialize(module: Module, specialization: Specialization, warn: (message: string) => void): void {
  const chosen = chosenValues(module, specialization, warn);
  if (chosen.size === 0) return;
  const successors = foldGlobals(module, chosen);
  const fixer = new LengthFixer(module, successors, new Map());
  fixer.run();
  for (const [original, twin] of fixer.rebuilt) checkLayout(original, twin);
  for (const [global, successor] of successors) if (successor !== global && !isWorkgroupSize(global)) global.remove();
  if (fixer.hasFixedLengths) fitToLengths(module);
  for (const entry of module.entryPoints) settleWorkgroupSize(module, entry);
}

function chosenValues(
  module: Module,
  { values, rest }: Specialization,
  warn: (message: string) => void,
): Map<Value, Value> {
  const all = module.globals.instructions().filter(({ op }) => op === Op.SpecConstant);
  const idOf = (inst: Instruction): number => decorationNumber(inst, 'SpecId') as number;
  const chosen = new Map<Value, Value>();
  for (const [key, text] of Object.entries(values)) {
    const id = /^\d+$/.test(key) ? Number(key) : idOf(named(all, key));
    // Several may share an id.
    const matches = all.filter((inst) => idOf(inst) === id);
    // Vulkan ignores these too, so that one set of values can serve many shaders.
    if (matches.length === 0) warn(`there is no specialization constant ${key}`);
    for (const inst of matches) {
      const value = parseSpecValue(module.constants, text, declaredType(inst), key);
      if ((chosen.get(inst) ?? value) !== value)
        throw new BurnishError(`specialization constant ${id} is given two values, one of them as '${key}'`);
      chosen.set(inst, value);
    }
  }
  if (rest === undefined) return chosen;
  for (const inst of all) {
    if (chosen.has(inst)) continue;
    const text = rest.get(idOf(inst));
    const value =
      text === undefined ? inst.operands[0] : parseSpecValue(module.constants, text, declaredType(inst), idOf(inst));
    chosen.set(inst, value);
  }
  return chosen;
}

function named(constants: readonly Instruction[], name: string): Instruction {
  const found = constants.find((inst) => inst.name === name);
  if (found !== undefined) return found;
  const known = constants.map((inst) => [decorationNumber(inst, 'SpecId'), inst.name].join(' ').trim());
  throw new BurnishError(`there is no specialization constant '${name}': the shader has ${known.join(', ') || 'none'}`);
}

function declaredType({ type, literals }: Instruction): Type {
  return literals.length > 0 ? intType(type.width, true) : type;
}

/** Moves the uses of the globals that the chosen values settle. Gives what stands for each global now. */
function foldGlobals(module: Module, chosen: ReadonlyMap<Value, Value>): Map<Instruction, Value> {
  const folder = new Folder(module, 'exact');
  const successors = new Map<Instruction, Value>();
  for (const global of module.globals.instructions()) {
    if (isWorkgroupSize(global) && global.operands.every(isConstant)) global.flags &= ~Flag.Pinned;
    const value = chosen.get(global) ?? folder.fold(global) ?? shortcut(global);
    successors.set(global, value ?? global);
    if (value !== undefined) global.replaceUsesWith(value);
  }
  return successors;
}

/** It is read from its decoration, so it stays even where code can use the plain constant. */
function isWorkgroupSize(global: Instruction): boolean {
  return global.op === Op.Construct && builtInOf(global) === 'WorkgroupSize';
}

/** What one constant operand settles, while another is still open. */
function shortcut({ op, type, operands, literals }: Instruction): Value | undefined {
  const [first, second] = operands;
  if (op === Op.Extract) {
    const whole = producedBy(first, Op.Construct);
    const part = whole?.operands.length === first.type.count ? whole.operands[literals[0]] : undefined;
    return literals.length === 1 && part?.op === Op.Constant ? part : undefined;
  }
  if (op === Op.Select) return truthOf(first) === undefined ? undefined : operands[truthOf(first) ? 1 : 2];
  if ((op !== Op.And && op !== Op.Or) || !type.isScalar) return undefined;
  const [known, other] = isConstant(first) ? [first, second] : [second, first];
  if (truthOf(known) === undefined) return undefined;
  return truthOf(known) === (op === Op.Or) ? known : other;
}

function truthOf(value: Value): boolean | undefined {
  return value.op === Op.Constant && value.type.isScalar ? Boolean((value as Constant).bits) : undefined;
}

/** Makes a number of each length that has become a constant. */
class LengthFixer extends Relinker {
  hasFixedLengths = false;
  readonly rebuilt = new Map<Type, Type>();

  protected override lengthOf(specLength: Value): number | Value {
    const length = this.value(specLength);
    if (!isSettled(length)) return length;
    const count = constantIndex(length);
    if (count === undefined) throw new BurnishError('these values leave the length of an array undefined');
    if (count === 0 || count >= 2 ** 31) {
      const signed = BigInt.asIntN(length.type.width, BigInt((length as Constant).bits));
      throw new BurnishError(`these values give an array the length ${signed}`);
    }
    this.hasFixedLengths = true;
    return count;
  }

  protected override rebuild(type: Type): void {
    super.rebuild(type);
    this.rebuilt.set(type, this.type(type));
  }
}

/** An expression of constants alone has not been folded if its result is undefined. */
function isSettled(value: Value): boolean {
  return isConstant(value) || (value.op.evaluator !== undefined && (value as Instruction).operands.every(isConstant));
}

function checkLayout(original: Type, twin: Type): void {
  if (!overlaps(twin) || overlaps(original)) return;
  const holder = twin.kind === 'struct' ? `the struct ${twin.name ?? ''}`.trim() : 'an array';
  throw new BurnishError(`these values make an array longer than the room that it has in the layout of ${holder}`);
}

/** A compiler lays a block out for the default lengths. */
function overlaps(type: Type): boolean {
  if (type.kind === 'array') return type.stride !== 0 && sizeOf(type.element) > type.stride;
  return type.members.some((field, index) => {
    if (!field.type.isAggregate || !hasDecoration(field, 'Offset')) return false;
    const start = memberOffset(type, index);
    const end = start + sizeOf(field.type);
    return type.members.some((_, other) => start < memberOffset(type, other) && memberOffset(type, other) < end);
  });
}

/** Code for a longer array may stay behind a test of the length. A literal index must be in range even there. */
function fitToLengths(module: Module): void {
  walkModule(module, (inst) => {
    const { op, type, operands, literals } = inst;
    if (op === Op.Construct && type.kind === 'array' && type.count > 0 && type.count !== operands.length)
      throw new BurnishError(`these values give an array of ${operands.length} elements the length ${type.count}`);
    if ((op === Op.Extract || op === Op.Insert) && partAt(operands[0].type, literals) === undefined)
      inst.replaceWith(op === Op.Insert ? operands[0] : module.constants.undef(type));
  });
  checkExtents(module);
}

/** Reflection reads the execution mode, so that is made to say what is known. */
function settleWorkgroupSize(module: Module, entry: EntryPoint): void {
  const size = workgroupSizeOf(module, entry);
  if (size === undefined) return;
  if (size.some((count) => count === 0 || (count ?? 1) >= 2 ** 31)) {
    const shown = size.map((count) => (count === undefined ? '?' : count | 0));
    throw new BurnishError(`these values give ${entry.name} a workgroup of ${shown.join(' x ')}`);
  }
  const settled = (mode: Decoration): Decoration =>
    mode.kind === 'LocalSize' || (mode.kind === 'LocalSizeId' && !size.includes(undefined))
      ? decoration('LocalSize', ...size.map((count, axis) => count ?? mode.args[axis]))
      : mode;
  entry.decorations = entry.decorations.map(settled);
}
