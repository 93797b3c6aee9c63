/**
 * Ends a shader at each `resume`, and makes what would follow a function for the driver to start.
 *
 *     fn main() { A; resume<0>; B }          fn main() { A; suspend<0>; return }
 *                                            fn main_resume_0() @DriverResumes(0) { B }
 *
 * No value may be live across a `resume`, so the code after one can be copied by itself. A loop
 * around it is copied too, with a first iteration that runs only the rest of its body. Local
 * variables become private, which all the functions can see.
 */
import { RESUMES } from '../../analysis/driver-state.ts';
import { addCase, Builder, joinAt } from '../../ir/builder.ts';
import { Cloner } from '../../ir/clone.ts';
import { decoration, NONE } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Join } from '../../ir/join.ts';
import { Func, type Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import { BOOL, VOID } from '../../ir/types.ts';
import { countInstructions, walk } from '../../ir/walk.ts';
import { undefsFor } from '../../passes/control-flow/edit.ts';
import { declareLike, moveTo } from '../../passes/variables/variables.ts';

/** Each function may hold nearly all of the shader. One whose calls times its instructions pass this is not cut. */
const MOST_COPIED = 2 ** 19;

/** No `resume` may stand in a continuing region. */
export function cutAtResumes(module: Module, func: Func): boolean {
  const resumes: Instruction[] = [];
  walk(func.body, (inst) => inst.op === Op.Resume && resumes.push(inst));
  if (resumes.length === 0 || resumes.length * countInstructions(func.body) > MOST_COPIED) return false;

  const builder = new Builder(module);
  module.editor.attach();
  for (const local of module.editor.localsByBody().get(func.body) ?? [])
    moveTo(local, declareLike(builder.atEnd(module.globals), local, 'private', local.type.element));
  const parts = resumes.map((resume) => {
    const [number] = resume.literals;
    const part = new Func(`${func.name ?? 'main'}_resume_${number}`, VOID);
    part.decorations = [decoration(RESUMES, number)];
    new Resumption(builder, resume).copyRest(func.body, part.body);
    return part;
  });
  for (const { body } of [func, ...parts]) suspendIn(body, builder);
  module.functions.push(...parts);
  return true;
}

function suspendIn(region: Region, builder: Builder): void {
  for (let inst = region.first; inst !== undefined; inst = inst.next) {
    for (const nested of inst.regions) suspendIn(nested, builder);
    if (inst.op !== Op.Resume) continue;
    inst.setOp(Op.Suspend);
    region.removeFrom(inst.next);
    builder.atEnd(region).emit(Op.Return, NONE);
  }
}

/** Copies the code that can run after one `resume`. */
class Resumption {
  private readonly builder: Builder;
  private readonly cloner = new Cloner();
  /** For each region around the `resume`: itself, or the construct that holds it. */
  private readonly holders = new Map<Region, Instruction>();

  constructor(builder: Builder, resume: Instruction) {
    this.builder = builder;
    for (let inst: Instruction | undefined = resume; inst?.region !== undefined; inst = inst.region.owner)
      this.holders.set(inst.region, inst);
  }

  /** Appends what is left of a region around the `resume`, with its terminator. */
  copyRest(region: Region, into: Region): void {
    const holder = this.holders.get(region) as Instruction;
    if (holder.op === Op.Loop) this.reenterLoop(holder, into);
    else if (holder.op.isConstruct) this.reenterBranch(holder, into);
    this.cloner.range(holder.next, undefined, into);
  }

  /** An `if` or a `switch` keeps its form, for the sake of the jumps that leave it, and goes one way only. */
  private reenterBranch(original: Instruction, into: Region): void {
    const { builder, cloner } = this;
    const { constants } = builder.atEnd(into);
    const copy = original.op === Op.If ? builder.if(constants.bool(true)) : builder.switch(constants.i32(0));
    cloner.copyJoin(original.target, copy.target);
    const first = original.regions.findIndex((region) => this.holders.has(region));
    if (original.op === Op.If) {
      this.copyRest(original.regions[first], copy.regions[0]);
      builder.atEnd(copy.regions[1]).emit(Op.Unreachable, NONE);
      return;
    }
    this.copyCases(original.regions, first, addCase(copy, NONE, true));
  }

  /** The cases that one falls through to become the rest of it. */
  private copyCases(cases: readonly Region[], first: number, into: Region): void {
    const { cloner } = this;
    this.copyRest(cases[first], into);
    for (let index = first + 1; into.terminator.op === Op.Fallthrough; index++) {
      const { params } = cases[index].join as Join;
      for (const param of params) cloner.values.set(param, into.terminator.operands[param.index]);
      into.terminator.remove();
      cloner.range(cases[index].first, undefined, into);
    }
  }

  private reenterLoop(original: Instruction, into: Region): void {
    const { builder, cloner } = this;
    const [body, continuing] = original.regions;
    const loop = builder.atEnd(into).loop(NONE);
    const [header, latch] = loop.regions.map(joinAt);
    cloner.copyJoin(original.target, loop.target);
    cloner.copyJoin(joinAt(body), header);
    cloner.copyJoin(joinAt(continuing), latch);
    loop.edges[0].setOperands([...undefsFor(builder, header), builder.constants.bool(true)]);

    const branch = builder.atEnd(loop.regions[0]).if(header.addParam(BOOL));
    this.copyRest(body, branch.regions[0]);
    builder.atEnd(branch.regions[1]).jump(branch.target);
    cloner.range(body.first, undefined, loop.regions[0]);
    cloner.range(continuing.first, undefined, loop.regions[1]);
    for (const jump of header.jumps) if (jump.op === Op.Repeat) jump.appendOperand(builder.constants.bool(false));
  }
}
