/**
 * Leaves no value in a register across a call to another shader: a trace of a ray, or a callable.
 *
 *     %x = load %p                     %x = load %p
 *                                      store_stack 0, %x
 *     OpTraceRayKHR …                  OpTraceRayKHR …
 *                                      resume<0>
 *     store %out, %x                   store %out, (load_stack 0)
 *
 * So a driver can end the shader at the call, and start it again at `resume` with nothing but the
 * stack. Values that `rematerialize` can compute again take no stack. With `split`, an entry point
 * is then cut there, unless it still calls functions, or a value could be neither spilled nor made again.
 */
import { alignTo, sizeOf } from '../../analysis/byte-sizes.ts';
import { STACK_BYTES } from '../../analysis/driver-state.ts';
import { Builder } from '../../ir/builder.ts';
import { decoration, decorationNumber, NONE } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { isParam } from '../../ir/join.ts';
import * as Op from '../../ir/ops/index.ts';
import { I32 } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { calleesOf } from '../../ir/walk.ts';
import { modulePass } from '../../passes/pass.ts';
import { Offset } from '../access/offset.ts';
import { isSplittable, loadWhole, type Origin, storeWhole } from '../access/places.ts';
import { BytePlace } from '../buffers/byte-place.ts';
import { moveOutOfContinuing } from './calls-out-of-continuing.ts';
import { interruptionsOf, isShaderCall } from './crossings.ts';
import { CHAIN_LIMIT, isRecomputable, Rematerializer } from './rematerialize.ts';
import { cutAtResumes } from './resume-functions.ts';

export const shaderCalls = modulePass(
  {
    name: 'shader-calls',
    summary:
      'Spills or recomputes the values that are live across a ray call, and makes the rest a function to resume in.',
    defaults: { rematerialize: CHAIN_LIMIT as number, split: true as boolean },
  },
  ({ module }, { rematerialize, split }) => {
    const builder = new Builder(module);
    const entries = split ? module.entryPoints.map(({ func }) => func) : [];
    const cuttable = new Set(entries.filter((func) => calleesOf(func).length === 0));
    let progress = false;
    // A continuing region may not return.
    for (const func of cuttable) if (moveOutOfContinuing(module, func, isShaderCall)) progress = true;
    // Shaders do not recurse, so each value of the module can have a slot of its own.
    const stack = {
      bytes: Math.max(0, ...module.entryPoints.map((entry) => decorationNumber(entry, STACK_BYTES) ?? 0)),
    };
    let resumptions = 0;
    for (const [func, interruptions] of interruptionsOf(module)) {
      const spiller = new Spiller(builder, interruptions, rematerialize, stack);
      spiller.visit(func.body);
      progress ||= spiller.progress;
      for (const call of [...interruptions].filter(isShaderCall)) {
        const number = resumptions++;
        if (call.next?.op === Op.Resume) continue;
        builder.after(call).emit(Op.Resume, [], [number]);
        progress = true;
      }
      if (spiller.isComplete && cuttable.has(func) && cutAtResumes(module, func)) progress = true;
    }
    for (const entry of progress ? module.entryPoints : [])
      entry.decorations = [
        ...entry.decorations.filter(({ kind }) => kind !== STACK_BYTES),
        decoration(STACK_BYTES, stack.bytes),
      ];
    return progress;
  },
);

const PLAIN: Origin = { op: Op.Load, flags: 0, operands: NONE, decorations: NONE };

interface Stack {
  bytes: number;
}

class Spiller extends Rematerializer {
  private readonly stack: Stack;
  private readonly slots = new Map<Value, BytePlace>();

  constructor(builder: Builder, interruptions: ReadonlySet<Instruction>, limit: number, stack: Stack) {
    super(builder, interruptions, limit);
    this.stack = stack;
  }

  /** A path or a handle has no bytes, so it is made again from operands that do. */
  protected override restore(value: Value, user: Instruction): Value | undefined {
    const recomputed = super.restore(value, user);
    if (recomputed !== undefined) return recomputed;
    if (value.op === Op.Access || !isSplittable(value.type))
      return isRecomputable(value) ? this.copy(value, user) : undefined;
    const slot = this.slots.get(value) ?? this.spill(value);
    return loadWhole(this.builder.replacing(user), slot, PLAIN);
  }

  /** Once, where it is defined. */
  private spill(value: Value): BytePlace {
    const { builder, stack } = this;
    const start = alignTo(stack.bytes, value.type);
    stack.bytes = start + sizeOf(value.type);
    const slot = new BytePlace(builder, Op.STACK, value.type, new Offset(I32, start));
    if (!isParam(value)) builder.after(value as Instruction);
    else if (value.join.region !== undefined) builder.atStart(value.join.region);
    else builder.after(value.join.owner as Instruction);
    storeWhole(builder, slot, value, PLAIN);
    this.slots.set(value, slot);
    return slot;
  }
}
