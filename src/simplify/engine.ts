/**
 * Runs a visitor over what is queued until nothing is: each instruction after its operands, and
 * again whenever a rewrite has come near it. Whatever a rewrite leaves unused is erased at once, so
 * the use counts that the next one tests are true.
 */
import type { FloatMode } from '../analysis/float-freedom.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { Module } from '../ir/module.ts';
import { Flag, type Value } from '../ir/value.ts';
import type { Interest, Worklist } from '../ir/worklist.ts';

/**
 * Gives the value that replaces an instruction, built before it. The instruction itself means that
 * it was changed in place or removed, and undefined that nothing changed. It is never shown a pinned one.
 */
export type Visit = (inst: Instruction) => Value | undefined;

export interface Subject {
  readonly module: Module;
  readonly floatMode: FloatMode;
}

export interface Visitor extends Interest {
  /** Called once for each run that has anything to visit. */
  start(subject: Subject): Visit;
}

/** Far more than any chain of rewrites takes. Those that undo each other run out of these, and do not hang. */
const REWRITES_PER_INSTRUCTION = 64;

export function simplify(visitor: Visitor, subject: Subject, worklist: Worklist): boolean {
  const { editor } = subject.module;
  const { queue } = editor;
  worklist.enqueue(visitor);
  if (queue.isEmpty) return false;
  const visit = visitor.start(subject);
  const mostRewrites = REWRITES_PER_INSTRUCTION * editor.placements;
  const waiting: Instruction[] = [];
  let rewrites = 0;
  for (let inst = queue.take(); inst !== undefined; inst = waiting.pop() ?? queue.take()) {
    if (!inst.isQueued) continue;
    const operand = queuedOperandOf(inst);
    if (operand !== undefined) {
      waiting.push(inst, operand);
      continue;
    }
    inst.isQueued = false;
    if (inst.region === undefined || inst.flags & Flag.Pinned || rewrites === mostRewrites) continue;
    const replacement = visit(inst);
    if (replacement !== undefined) {
      if (replacement !== inst) editor.replace(inst, replacement);
      worklist.advance().enqueue(visitor);
      rewrites++;
    }
    // A visit that built something and then thought better of it has changed nothing.
    else if (worklist.isBehind) worklist.advance();
  }
  return rewrites > 0;
}

function queuedOperandOf({ operands }: Instruction): Instruction | undefined {
  for (let i = 0; i < operands.length; i++) if (operands[i].isQueued) return operands[i] as Instruction;
  return undefined;
}
