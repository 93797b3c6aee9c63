/**
 * Replaces calls with the callee's body, and removes the functions that this leaves unused.
 *
 *     %y = call square(%x)     becomes %y = fmul %x, %x
 *
 * It works from the entry points down, so each instruction is put in its final place at once, and
 * the time is linear in the output. A callee's last call takes its body; the others take copies, folded as they are made.
 * Locals need no reset: a variable is undefined each time that control reaches it.
 */

import { Builder } from '../../ir/builder.ts';
import { DebugCopier } from '../../ir/debug/copier.ts';
import { noteInlined } from '../../ir/debug/info.ts';
import { type Instruction, isInstruction } from '../../ir/instruction.ts';
import { MAX_GROWN_NESTING } from '../../ir/limits.ts';
import type { Func } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { Folder } from '../../rules/folder.ts';
import { FoldingCloner } from '../../simplify/folding-cloner.ts';
import { undefsFor } from '../control-flow/edit.ts';
import { modulePass } from '../pass.ts';
import { removeFunctions, removeUnreachableFunctions } from './call-graph.ts';
import { type Candidate, type InlineOptions, planInlining } from './inline-plan.ts';
import { makeSingleExit } from './single-exit.ts';

export const inline = modulePass<InlineOptions>(
  {
    name: 'inline',
    summary: 'Replaces calls with the body of the function called, within a budget.',
    defaults: { budget: 200_000, exhaustive: false },
  },
  ({ module, floatMode }, options) => {
    if (module.functions.length <= 1) return false;
    const swept = removeUnreachableFunctions(module);
    const plan = planInlining(module, options);
    const inliner = new Inliner(plan, new Builder(module), new Folder(module, floatMode));
    for (const { func, callees } of [...plan.values()].reverse()) {
      if (callees.length > 0) inliner.expand(func.body, 0, false);
    }
    removeFunctions(module, (func) => func.body.first === undefined);
    return swept || inliner.progress;
  },
);

class Inliner {
  progress = false;
  private readonly plan: ReadonlyMap<Func, Candidate>;
  private readonly builder: Builder;
  private readonly folder: Folder;

  constructor(plan: ReadonlyMap<Func, Candidate>, builder: Builder, folder: Folder) {
    this.folder = folder;
    this.plan = plan;
    this.builder = builder;
  }

  expand(region: Region, depth: number, inContinuing: boolean): void {
    for (let inst = region.first; inst !== undefined; ) {
      const callee = inst.op === Op.Call ? this.plan.get(inst.callee) : undefined;
      if (callee?.isInlined && depth + callee.nesting <= MAX_GROWN_NESTING && !(inContinuing && callee.kills)) {
        const { previous } = inst;
        this.inlineCall(inst, callee);
        inst = previous === undefined ? region.first : previous.next;
        continue;
      }
      for (let i = 0; i < inst.regions.length; i++) {
        this.expand(inst.regions[i], depth + 1, inContinuing || (inst.op === Op.Loop && i === 1));
      }
      if (this.progress && inst.op === Op.Access && inst.operands[0].op === Op.Access) flattenPath(inst);
      if (inContinuing && inst.op === Op.Unreachable) this.exitInstead(inst);
      inst = inst.next;
    }
  }

  private inlineCall(call: Instruction, callee: Candidate): void {
    const { func } = callee;
    if (!callee.hasSingleExit) makeSingleExit(func, this.builder);
    callee.hasSingleExit = true;
    const result = --callee.references === 0 ? moveBody(func, call) : this.copyBody(callee, call);
    for (const param of func.params) keepNonUniform(param, call.operands[param.index]);
    if (result !== undefined) {
      keepNonUniform(call, result);
      call.replaceUsesWith(result);
    }
    call.remove();
    this.progress = true;
  }

  private copyBody({ func, callees }: Candidate, call: Instruction): Value | undefined {
    const cloner = new FoldingCloner(this.folder);
    for (const param of func.params) cloner.values.set(param, call.operands[param.index]);
    if (func.debug !== undefined) {
      cloner.debug = new DebugCopier(cloner);
      noteInlined(cloner.debug.function(func.debug), call.location);
    }
    cloner.range(func.body.first, func.body.last, call.region as Region, call);
    for (const callee of callees) callee.references++;
    return cloner.operandsFor(func.body.terminator)[0];
  }

  /** A continuing region may hold no `unreachable`. Control never gets there, so any exit will do. */
  private exitInstead(unreachable: Instruction): void {
    const { target } = (unreachable.region as Region).owner as Instruction;
    this.builder.before(unreachable).jump(target, undefsFor(this.builder, target));
    unreachable.remove();
  }
}

function moveBody({ body, params, debug }: Func, call: Instruction): Value | undefined {
  noteInlined(debug, call.location);
  for (const param of params) param.replaceUsesWith(call.operands[param.index]);
  const [result] = body.terminator.operands;
  body.terminator.remove();
  (call.region as Region).insertRange(body.first, undefined, call);
  return result;
}

/** A path into a pointer argument starts from that argument's root. */
function flattenPath(access: Instruction): void {
  const [base, ...steps] = access.operands;
  access.setOperands([...(base as Instruction).operands, ...steps]);
  keepNonUniform(base, access);
}

function keepNonUniform(from: Value, to: Value): void {
  if (isInstruction(to) && to.op !== Op.Variable) to.flags |= from.flags & Flag.NonUniform;
}
