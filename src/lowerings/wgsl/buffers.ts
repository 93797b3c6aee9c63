/** Gives each buffer a `Block` struct of its own, in a layout that Vulkan takes. */

import { Builder } from '../../ir/builder.ts';
import { constantIndex } from '../../ir/constants.ts';
import { decoration, decorationNumber } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { stepsOf } from '../../ir/pointers.ts';
import { typesNamedBy } from '../../ir/type-references.ts';
import { arrayOf, I32, type Member, member, pointerTo, structOf, type Type, vectorOf } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { isBuffer } from './layouts.ts';
import { loadByParts, usersWithin } from './parts.ts';

/** What Vulkan aligns arrays, matrices and structs to in a uniform buffer. */
const ROW = 16;

export function makeBlocks(module: Module): void {
  const builder = new Builder(module);
  for (const variable of module.variables()) {
    if (!isBuffer(variable.type)) continue;
    const { mode, element: struct } = variable.type;
    let { members } = struct;
    if (mode === 'ubo' && !suitsUniformBuffer(struct)) members = [readAsWords(builder, variable)];
    else if (variable.users().some(({ op }) => op !== Op.Access && op !== Op.ArrayLength))
      members = [wrap(builder, variable)];
    variable.type = pointerTo(mode, structOf(members, struct.name, [decoration('Block')]));
  }
}

function onlyMember(type: Type, name: string | undefined): Member {
  return member(type, name, [decoration('Offset', 0)]);
}

/** For a struct that is loaded or stored whole, and so must keep its type. */
function wrap(builder: Builder, variable: Instruction): Member {
  const first = builder.constants.i32(0);
  for (const user of new Set(variable.users())) {
    if (user.op === Op.Access) user.setOperands(user.operands.toSpliced(1, 0, first));
    else {
      const inner = builder.before(user).emitAs(variable.type, Op.Access, [variable, first]);
      user.setOperands(user.operands.map((operand) => (operand === variable ? inner : operand)));
    }
  }
  return onlyMember(variable.type.element, variable.name);
}

/** WGSL packs matrices of two rows or of `f16` more tightly than Vulkan does, and may so pack arrays and structs. */
function suitsUniformBuffer(struct: Type): boolean {
  const types = new Set([struct]);
  for (const type of types) {
    if ((type.kind === 'array' || type.kind === 'matrix') && strideIn(type) % ROW !== 0) return false;
    for (const [index, field] of type.members.entries()) {
      if (field.type.isScalarOrVector) continue;
      const start = offsetOf(field);
      const next = index + 1 < type.count ? offsetOf(type.members[index + 1]) : Infinity;
      if (start % ROW !== 0 || next < start + ROW * rowsIn(field.type)) return false;
    }
    for (const part of typesNamedBy(type)) types.add(part);
  }
  return true;
}

function offsetOf(field: Member): number {
  return decorationNumber(field, 'Offset') as number;
}

/** Between the elements, columns or lanes. */
function strideIn({ kind, stride, width, element }: Type): number {
  return kind === 'array' ? stride : (width / 8) * (element.lanes === 3 ? 4 : element.lanes);
}

function extentOf(type: Type): number {
  const last = type.members.at(-1);
  if (last !== undefined) return offsetOf(last) + extentOf(last.type);
  return strideIn(type) * Math.max(type.count, 1);
}

function rowsIn(type: Type): number {
  return Math.ceil(extentOf(type) / ROW);
}

/** Declares the buffer as rows of words, and picks each scalar out of those. */
function readAsWords(builder: Builder, variable: Instruction): Member {
  const { constants } = builder;
  const struct = variable.type.element;
  const users = usersWithin(builder, variable);
  const field = (offset: Value, shift: number, mask: number): Value =>
    builder.emit(Op.IAnd, [builder.emit(Op.UShr, [offset, constants.i32(shift)]), constants.i32(mask)]);

  const scalarAt = (steps: readonly Value[]): Value => {
    const [type, offset] = locate(builder, struct, steps);
    const path = [variable, constants.i32(0), builder.emit(Op.UShr, [offset, constants.i32(4)]), field(offset, 2, 3)];
    const word = builder.load(builder.emitAs(pointerTo('ubo', I32), Op.Access, path));
    if (type.kind === 'int') return word;
    const floats = builder.emitAs(vectorOf(type, 32 / type.width), Op.Bitcast, [word]);
    return type.width === 32 ? floats : builder.emit(Op.ExtractDynamic, [floats, field(offset, 1, 1)]);
  };

  for (const load of users.filter(({ op }) => op === Op.Load)) {
    const start = stepsOf(load.operands[0]);
    loadByParts(
      builder,
      load,
      ({ isScalar }) => isScalar,
      (steps) => scalarAt([...start, ...steps]),
    );
  }
  for (const path of users.reverse()) if (path.op === Op.Access) path.remove();
  return onlyMember(arrayOf(vectorOf(I32, 4), rowsIn(struct), ROW), 'words');
}

/** The type that the steps lead to, and its offset in bytes. */
function locate(builder: Builder, whole: Type, steps: readonly Value[]): [Type, Value] {
  const { constants } = builder;
  let type = whole;
  let offset: Value = constants.i32(0);
  for (const step of steps) {
    const index = constantIndex(step) ?? 0;
    const distance =
      type.kind === 'struct'
        ? constants.i32(offsetOf(type.members[index]))
        : builder.emit(Op.IMul, [step, constants.i32(strideIn(type))]);
    offset = builder.emit(Op.IAdd, [offset, distance]);
    type = type.part(index);
  }
  return [type, offset];
}
