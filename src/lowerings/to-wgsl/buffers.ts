/**
 * Retypes buffers and workgroup memory for WGSL, which has no strides, no row-major matrices, and no atomic
 * operation on what is not declared atomic. A value whose type has changed in memory is moved a part at a time.
 */

import { Builder, joinAt } from '../../ir/builder.ts';
import { constantIndex } from '../../ir/constants.ts';
import { type Decorated, decoration, decorationNumber, hasDecoration, NONE } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { Effect } from '../../ir/ops/op.ts';
import { isDeclared, isDescriptorArray, lastMemberOf, rootOf, stepsOf } from '../../ir/pointers.ts';
import { BOOL, type Mode, member, structOf, type Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { walkModule } from '../../ir/walk.ts';
import { Scope, unsupported } from '../../ir/wgsl.ts';
import { forEachPart, loadByParts, usersWithin } from '../wgsl/parts.ts';
import { BufferTypes, leadingBytes } from './buffer-types.ts';

const LAID_OUT = new Set<Mode>(['ubo', 'ssbo', 'push', 'shared']);

export function layOutBuffers(module: Module): void {
  const builder = new Builder(module);
  const atomics = new Set<Decorated>();
  const contended = new Set<Value>();
  walkModule(module, (inst) => {
    if (inst.type.mode === 'global') unsupported('buffer device addresses');
    if (Op.ATOMICS.has(inst.op)) {
      if (inst.operands[0].type.element.kind === 'float') unsupported('atomics on floats');
      const root = rootOf(inst.operands[0]) as Instruction;
      atomics.add(lastMemberOf(inst.operands[0]) ?? root);
      contended.add(root);
    }
    if (inst.op === Op.MemoryBarrier) joinBarrier(inst, builder);
    if (inst.op === Op.ControlBarrier && constantIndex(inst.operands[0]) === Scope.Subgroup)
      unsupported('subgroup barriers');
  });
  const [atomicTypes, plainTypes] = [atomics, new Set<Decorated>()].map((holders) => new BufferTypes(holders));
  for (const variable of module.variables()) {
    if (!LAID_OUT.has(variable.type.mode)) continue;
    if (isDescriptorArray(variable)) unsupported('arrays of buffers');
    if (variable.type.mode === 'shared' && hasDecoration(variable.type.element, 'Block'))
      unsupported('workgroup blocks');
    new Retyping(variable, contended.has(variable) ? atomicTypes : plainTypes, builder).run();
  }
}

/** WGSL orders memory only at a barrier for the whole workgroup, so a memory barrier must stand next to one. */
function joinBarrier(fence: Instruction, builder: Builder): void {
  let next = fence.next;
  while (next?.op === Op.MemoryBarrier) next = next.next;
  const barrier = [next, fence.previous].find((other) => other?.op === Op.ControlBarrier);
  if (barrier === undefined) unsupported('a memory barrier without a control barrier');
  const semantics = (constantIndex(barrier.operands[2]) ?? 0) | (constantIndex(fence.operands[1]) ?? 0);
  barrier.setOperand(2, builder.constants.i32(semantics));
  fence.remove();
}

interface Place {
  /** Undefined for a column of a row-major matrix, which is in no one place. */
  readonly pointer: Value | undefined;
  readonly holder: Decorated;
}

class Retyping {
  private readonly original: Instruction;
  private readonly variable: Instruction;
  private readonly types: BufferTypes;
  private readonly builder: Builder;

  constructor(original: Instruction, types: BufferTypes, builder: Builder) {
    const { mode, element } = original.type;
    this.original = original;
    this.types = types;
    this.builder = builder;
    this.variable = builder.before(original).variable(mode, types.of(element, original), original.name);
  }

  run(): void {
    const { original, variable, builder } = this;
    const users = usersWithin(builder, original);
    const isRead = original.type.mode === 'ssbo' && !users.some(({ op }) => op.has(Effect.Writes));
    const isVertex = builder.module.entryPoints.some(({ stage }) => stage === 'Vertex');
    if (isVertex && builder.module.entryPoints.length === 1 && original.type.mode === 'ssbo' && !isRead)
      unsupported('writes to a buffer from a vertex shader');
    const binding = decorationNumber(original, 'Binding');
    variable.decorations = [
      ...original.decorations.filter(
        ({ kind }) => binding !== undefined && (kind === 'DescriptorSet' || kind === 'Binding'),
      ),
      ...(isRead && (isVertex || isDeclared(original, 'NonWritable')) ? [decoration('NonWritable')] : []),
      ...this.types.atomicDecorations(original),
    ];
    for (const user of users) if (user.op !== Op.Access) this.redirect(user);
    for (const user of users.reverse()) if (user.op === Op.Access) user.remove();
    original.remove();
  }

  private redirect(user: Instruction): void {
    const { builder } = this;
    const { op, operands } = user;
    if (op.isOpaque || op.isJump || operands[0].type.kind !== 'pointer')
      unsupported('this use of a pointer into a buffer');
    const steps = stepsOf(operands[0]);
    const type = operands[0].type.element;
    builder.before(user);
    const { pointer, holder } = this.locate(steps);
    const isMoved = op === Op.Load || op === Op.Store;
    const isTransposed = hasDecoration(holder, 'RowMajor') && !type.isScalar;
    const isAtomic = this.types.atomicDecorations(holder).length > 0;
    if (!isMoved || (pointer?.type.element === type && !isTransposed && !isAtomic)) {
      if (op === Op.ArrayLength && leadingBytes(type) > 0) user.literals = [user.literals[0] + 1];
      user.setOperand(0, pointer as Value);
      if (op === Op.AtomicCompareExchange) this.exchangeStrongly(user);
    } else if (op === Op.Store) this.store(user, steps);
    else if (type.isScalar) user.replaceWith(this.loadLeaf(steps));
    else if (type.kind === 'matrix' && pointer?.type.element.kind === 'matrix')
      user.replaceWith(builder.emit(Op.Transpose, [builder.load(pointer)]));
    else loadByParts(builder, user, this.isLeaf, (inner) => this.loadLeaf([...steps, ...inner]));
  }

  private readonly isLeaf = (type: Type): boolean =>
    type.isScalar || (type.kind === 'vector' && !isDeclared(this.original, 'RowMajor'));

  private loadLeaf(steps: readonly Value[]): Value {
    const [pointer, ordering] = this.leaf(steps);
    return this.builder.emit(ordering.length > 0 ? Op.AtomicLoad : Op.Load, [pointer, ...ordering]);
  }

  private store(store: Instruction, steps: readonly Value[]): void {
    const { builder } = this;
    const [, value] = store.operands;
    const [mask = ~0] = store.literals;
    const whole = builder.variable('function', value.type);
    builder.store(whole, value);
    forEachPart(builder, value.type, mask === ~0 ? this.isLeaf : ({ isScalar }) => isScalar, (inner) => {
      if (mask !== ~0 && (mask & (1 << (constantIndex(inner[0]) as number))) === 0) return;
      const part = builder.load(builder.access(whole, inner));
      const [pointer, ordering] = this.leaf([...steps, ...inner]);
      builder.emit(ordering.length > 0 ? Op.AtomicStore : Op.Store, [pointer, ...ordering, part]);
    });
    store.remove();
  }

  /** The pointer, and the scope and semantics if it is atomic. */
  private leaf(steps: readonly Value[]): [Value, readonly Value[]] {
    const { pointer, holder } = this.locate(steps);
    const { constants } = this.builder;
    const isAtomic = this.types.atomicDecorations(holder).length > 0;
    return [pointer as Value, isAtomic ? [constants.i32(Scope.Device), constants.i32(0)] : NONE];
  }

  private locate(given: readonly Value[]): Place {
    const { builder, types } = this;
    const steps = [...given];
    const path: Value[] = [];
    let holder: Decorated = this.original;
    let type = this.original.type.element;
    let stored = this.variable.type.element;
    for (let at = 0; at < steps.length; at++) {
      if (type.kind === 'matrix' && hasDecoration(holder, 'RowMajor')) {
        if (at + 1 === steps.length) return { pointer: undefined, holder };
        [steps[at], steps[at + 1]] = [steps[at + 1], steps[at]];
      }
      if (type.kind === 'vector' && types.atomicDecorations(holder).length > 0)
        unsupported('atomics on lanes of a vector');
      const index = constantIndex(steps[at]) ?? 0;
      const shifted = type.kind === 'struct' && leadingBytes(type) > 0 ? index + 1 : index;
      path.push(shifted === index ? steps[at] : builder.constants.i32(shifted));
      holder = type.members[index] ?? holder;
      type = type.part(index);
      stored = stored.part(shifted);
      if (!types.paddings.has(stored)) continue;
      path.push(builder.constants.i32(0));
      stored = stored.part(0);
    }
    return { pointer: builder.access(this.variable, path), holder };
  }

  /** WGSL's exchange may fail for no reason, and is then tried again. */
  private exchangeStrongly(inst: Instruction): void {
    const { builder } = this;
    const [pointer, , , , value, expected] = inst.operands;
    const loop = builder.before(inst).loop(NONE);
    const [header, continuing] = loop.regions.map(joinAt);
    const type = structOf([member(pointer.type.element), member(BOOL)]);
    const result = builder
      .atEnd(loop.regions[0])
      .emitAs(type, Op.AtomicCompareExchangeWeak, [pointer, expected, value]);
    const old = builder.extract(result, [0]);
    const test = builder.if(builder.emit(Op.Or, [builder.extract(result, [1]), builder.emit(Op.INe, [old, expected])]));
    builder.jump(continuing);
    builder.atEnd(test.regions[0]).jump(loop.target, [old]);
    builder.atEnd(test.regions[1]).jump(test.target);
    builder.atEnd(loop.regions[1]).jump(header);
    inst.replaceWith(loop.target.addParam(inst.type));
  }
}
