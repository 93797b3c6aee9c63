/**
 * Turns paths into buffers, push constants and shared memory into byte offsets, by the declared layout.
 *
 *     %p = access %data, 1, %i           %o = ishl %i, 2
 *     %x = load %p                       %b = iadd %o, 16
 *                                        %x: f32 = load_ssbo 0, %b
 *
 * With the `index-offset` format a buffer is a block index; with `global` it is an address, which
 * `ubo_address` or `ssbo_address` gives for that index. A buffer from a descriptor heap has no index,
 * and is an address in both. A pointer that goes to a call, a select or an unmodelled instruction
 * stays, and reaches the same bytes.
 */
import { memberOffset, sizeOf, strideOf } from '../../analysis/byte-sizes.ts';
import { MAY_BE_UNBOUND } from '../../analysis/driver-state.ts';
import { Builder } from '../../ir/builder.ts';
import { decoration } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { isDescriptorArray, rootOf } from '../../ir/pointers.ts';
import { I32, I64, type Type } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { walkModule } from '../../ir/walk.ts';
import { modulePass } from '../../passes/pass.ts';
import { blockIndexOf, markLowered } from '../access/marks.ts';
import { Offset } from '../access/offset.ts';
import { AccessLowering } from '../access/places.ts';
import { addressIn, BUFFER_ALIGNMENT, BytePlace, isAtomic } from './byte-place.ts';
import { layOutShared } from './shared-layout.ts';

const MODES: readonly string[] = ['ubo', 'ssbo', 'push', 'shared', 'global'];

export const explicitIo = modulePass(
  {
    name: 'explicit-io',
    summary: 'Turns paths into buffers and shared memory into block indices and byte offsets, or into addresses.',
    defaults: { modes: MODES, addressFormat: 'index-offset' as string },
    choices: { modes: MODES, addressFormat: ['index-offset', 'global'] },
  },
  ({ module }, { modes, addressFormat }) => {
    const users: Instruction[] = [];
    walkModule(module, (inst) => {
      if (inst.operands.some(({ type }) => type.kind === 'pointer' && modes.includes(type.mode))) users.push(inst);
    });
    if (users.length === 0) return false;
    let progress = false;
    const lowering = new ExplicitLowering(module, modes, addressFormat === 'global');
    for (const inst of users) if (lowering.lowerAccess(inst) || lowering.lowerOther(inst)) progress = true;
    for (const inst of users.reverse()) if (lowering.lowerAddress(inst)) progress = true;
    lowering.removePaths();
    return progress || lowering.sharedOffsets.size > 0;
  },
);

class ExplicitLowering extends AccessLowering<BytePlace> {
  readonly sharedOffsets: ReadonlyMap<Value, Offset>;
  private readonly modes: readonly string[];
  private readonly usesAddresses: boolean;

  constructor(module: Module, modes: readonly string[], usesAddresses: boolean) {
    super(new Builder(module));
    this.modes = modes;
    this.usesAddresses = usesAddresses;
    this.sharedOffsets = modes.includes('shared') ? layOutShared(this.builder) : new Map();
  }

  lowerOther(inst: Instruction): boolean {
    const [pointer] = inst.operands;
    if (!(inst.op === Op.ArrayLength || isAtomic(inst.op)) || !this.covers(pointer)) return false;
    if (inst.op === Op.ArrayLength && pointer.type.mode !== 'ssbo') return false;
    const place = this.placeOf(pointer, inst);
    inst.replaceWith(inst.op === Op.ArrayLength ? this.arrayLength(place, inst) : place.atomic(inst));
    return true;
  }

  /** A path whose result is kept as a device address becomes arithmetic too. */
  lowerAddress(path: Instruction): boolean {
    if ((path.op !== Op.Access && path.op !== Op.PtrAccess) || path.type.mode !== 'global') return false;
    if (path.hasUses()) {
      const { builder } = this;
      const { offset } = this.placeOf(path, path);
      path.replaceUsesWith(builder.emitAs(path.type, Op.IntToPointer, [offset.value(builder)]));
    }
    path.remove();
    return true;
  }

  protected covers(pointer: Value): boolean {
    const { mode } = pointer.type;
    if (!this.modes.includes(mode)) return false;
    if (mode === 'global') return true;
    const root = rootOf(pointer);
    if (mode === 'shared') return this.sharedOffsets.has(root);
    if (root.op !== Op.Variable) return isHeapBuffer(root);
    return !isDescriptorArray(root) || (pointer !== root && root.type.element.element.kind === 'struct');
  }

  protected override placeOfPath(path: Instruction): BytePlace {
    const [base, index] = path.operands;
    if (path.op === Op.PtrAccess) {
      const start = this.placeOf(base, path);
      return this.follow(start.stepped(start.type, index, base.type.stride || sizeOf(start.type)), path, 2);
    }
    if (base.op !== Op.Variable || !isDescriptorArray(base)) return super.placeOfPath(path);
    this.builder.replacing(path);
    const place = this.buffer(base as Instruction, index);
    place.flags |= path.flags & Flag.NonUniform;
    return this.follow(place, path, 2);
  }

  protected placeOfRoot(root: Value): BytePlace {
    const { builder } = this;
    const { mode, element } = root.type;
    if (mode === 'global')
      return new BytePlace(builder, Op.GLOBAL, element, new Offset(I64, 0, addressIn(builder, root)));
    const variable = root as Instruction;
    if (isHeapBuffer(root)) return this.heapBuffer(variable);
    if (mode === 'ubo' || mode === 'ssbo') return this.buffer(variable, undefined);
    markLowered(variable);
    const offset = this.sharedOffsets.get(root) ?? new Offset(I32);
    return new BytePlace(builder, mode === 'push' ? Op.PUSH : Op.SHARED, element, offset).qualifiedBy(variable);
  }

  /** `index` chooses from an array of descriptors. */
  private buffer(variable: Instruction, index: Value | undefined): BytePlace {
    const { builder } = this;
    const { mode, element } = variable.type;
    const first = new Offset(I32, blockIndexOf(builder.module, variable));
    const block = (index === undefined ? first : first.plusScaled(builder, index, 1)).value(builder);
    const place = this.startOf(block, mode === 'ubo', index === undefined ? element : element.element);
    place.block = block;
    place.alignment = BUFFER_ALIGNMENT;
    if (index !== undefined) place.decorations = [decoration(MAY_BE_UNBOUND)];
    return place.qualifiedBy(variable);
  }

  private startOf(block: Value, isUbo: boolean, type: Type): BytePlace {
    const { builder } = this;
    if (!this.usesAddresses) return new BytePlace(builder, isUbo ? Op.UBO : Op.SSBO, type, new Offset(I32));
    return this.at(builder.emit(isUbo ? Op.UboAddress : Op.SsboAddress, [block]), isUbo, type);
  }

  private heapBuffer(pointer: Instruction): BytePlace {
    const { mode, element } = pointer.type;
    const place = this.at(this.builder.emit(Op.HeapBufferAddress, [pointer]), mode === 'ubo', element);
    place.alignment = BUFFER_ALIGNMENT;
    return place.qualifiedBy(pointer);
  }

  private at(address: Value, isUbo: boolean, type: Type): BytePlace {
    return new BytePlace(this.builder, isUbo ? Op.GLOBAL_CONSTANT : Op.GLOBAL, type, new Offset(I64, 0, address));
  }

  /** A buffer that ends before the array starts has no elements. */
  private arrayLength(
    { type, block, offset }: BytePlace,
    { type: result, operands: [pointer], literals: [member] }: Instruction,
  ): Value {
    const { builder } = this;
    const { constants } = builder;
    const start = constants.i32(offset.constant + memberOffset(type, member));
    let bytes = block ? builder.emit(Op.SsboSize, [block]) : builder.emit(Op.HeapBufferSize, [rootOf(pointer)]);
    if (start.bits !== 0) bytes = builder.emit(Op.ISub, [builder.emit(Op.UMax, [bytes, start]), start]);
    const length = builder.emit(Op.UDiv, [bytes, constants.i32(strideOf(type.part(member)))]);
    return result === length.type ? length : builder.emitAs(result, Op.U2U, [length]);
  }
}

function isHeapBuffer(root: Value): boolean {
  return root.op.isOpaque && (root as Instruction).opaque.name === 'OpBufferPointerEXT';
}
