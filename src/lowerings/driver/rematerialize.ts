/**
 * Computes a value again after a call to another shader, instead of keeping it across the call.
 *
 *     %d = fmul (load %u), 2.0
 *     OpTraceRayKHR …                   OpTraceRayKHR …
 *     store %out, %d                    store %out, (fmul (load %u), 2.0)
 *
 * It takes arithmetic and paths that lead only to constants, to memory that never changes, and to
 * values already restored. A chain longer than `limit` costs more than a spill, and stays. The
 * copies are pinned, or `cse` would merge them with their originals.
 */
import { isMovable } from '../../analysis/effects.ts';
import { Builder } from '../../ir/builder.ts';
import { type Instruction, isInstruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { modulePass } from '../../passes/pass.ts';
import { Crossings, interruptionsOf } from './crossings.ts';

export const CHAIN_LIMIT = 16;

export const rematerialize = modulePass(
  {
    name: 'rematerialize',
    summary: 'Computes cheap values again after a ray call, instead of keeping them across it.',
    defaults: { limit: CHAIN_LIMIT as number },
  },
  ({ module }, { limit }) => {
    let progress = false;
    for (const [func, interruptions] of interruptionsOf(module)) {
      const rematerializer = new Rematerializer(new Builder(module), interruptions, limit);
      rematerializer.visit(func.body);
      progress ||= rematerializer.progress;
    }
    return progress;
  },
);

export class Rematerializer extends Crossings {
  private readonly limit: number;

  constructor(builder: Builder, interruptions: ReadonlySet<Instruction>, limit: number) {
    super(builder, interruptions);
    this.limit = limit;
  }

  protected restore(value: Value, user: Instruction): Value | undefined {
    const chain = new Set<Instruction>();
    if (!this.collect(value, chain, 1)) return undefined;
    for (const link of chain) this.remember(link, this.copy(link, user), user);
    return this.available(value);
  }

  protected copy(original: Instruction, user: Instruction): Instruction {
    const operands = this.operandsOf(original).map((operand) => this.valueFor(operand, user));
    const copy = this.builder
      .replacing(original)
      .before(user)
      .emitAs(original.type, original.op, operands, original.literals);
    copy.flags = original.flags | Flag.Pinned;
    copy.decorations = original.decorations;
    copy.payload = original.payload;
    return copy;
  }

  /** Adds each instruction after those that it needs. */
  private collect(value: Value, chain: Set<Instruction>, depth: number): boolean {
    if (chain.has(value as Instruction) || this.available(value) !== undefined) return true;
    if (depth > this.limit || !isRecomputable(value)) return false;
    if (!this.operandsOf(value).every((operand) => this.collect(operand, chain, depth + 1))) return false;
    return chain.add(value).size <= this.limit;
  }
}

export function isRecomputable(value: Value): value is Instruction {
  return isInstruction(value) && isMovable(value) && Op.fixedImageOperands(value.op) === undefined;
}
