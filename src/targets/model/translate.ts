/** Turns a lowered function into machine code: lays out its control flow, and resolves its phis. */

import { startedFunctionsOf } from '../../analysis/driver-state.ts';
import { Uniformity } from '../../analysis/uniformity.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Join } from '../../ir/join.ts';
import type { EntryPoint, Func, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { Effect } from '../../ir/ops/op.ts';
import type { Region } from '../../ir/region.ts';
import type { ShaderStage } from '../../ir/stages.ts';
import type { Value } from '../../ir/value.ts';
import { Emitter } from './emitter.ts';
import type { Kind } from './kinds.ts';
import { Lanes } from './lanes.ts';
import type { Block, Machine, MachineInstruction, Program, Source } from './machine.ts';
import { isRegister, Register } from './machine.ts';
import { Preamble } from './preamble.ts';
import type { Recipe } from './recipes.ts';
import { fusion, type Selection, selectInstruction } from './select.ts';

export function translate(module: Module, entry: EntryPoint, machine: Machine): Program {
  const parts = startedFunctionsOf(module, entry).map((func) => translateFunction(module, func, entry.stage, machine));
  return { blocks: parts.flatMap(({ blocks }) => blocks), loops: parts.reduce((sum, { loops }) => sum + loops, 0) };
}

function translateFunction(module: Module, func: Func, stage: ShaderStage, machine: Machine): Program {
  const emitter = new Emitter(machine);
  const lanes = new Lanes(machine, module.constants);
  const layout = new Layout({
    machine,
    stage,
    emitter,
    lanes,
    uniformity: new Uniformity(func),
    preamble: new Preamble(func, stage, machine.preamble),
    descriptors: new Map(),
  });
  layout.control('start');
  layout.region(func.body, true);
  layout.control('end');
  removeDeadCode(emitter.blocks, layout.coalesced);
  return { blocks: emitter.blocks, loops: layout.loops };
}

class Layout {
  loops = 0;
  /** For each phi, the registers that reach it without a copy. */
  readonly coalesced = new Map<Register, Register[]>();
  private readonly claimed = new Set<Register>();
  private readonly phis = new Set<Join>();
  private readonly selection: Selection;

  constructor(selection: Selection) {
    this.selection = selection;
  }

  /** `isUniform` says that all invocations that started the innermost loop or switch get here together. */
  region(region: Region, isUniform: boolean): void {
    for (let inst = region.first; inst !== undefined; inst = inst.next) {
      if (this.selection.preamble.has(inst)) continue;
      if (inst.op === Op.If) this.branch(inst, isUniform);
      else if (inst.op === Op.Loop) this.loop(inst);
      else if (inst.op === Op.Switch) this.cases(inst);
      else if (inst.op === Op.RepeatIf) this.repeatIf(inst);
      else if (inst.op.isJump) this.jump(inst, isUniform);
      else if (inst.op === Op.Return && this.selection.emitter.loop !== undefined) this.control('jump', isUniform);
      else if (inst.op !== Op.Return && inst.op !== Op.Unreachable) selectInstruction(this.selection, inst);
    }
  }

  control(kind: Kind, isUniform = false, operands: readonly Value[] = []): void {
    this.controlBy(this.selection.machine.recipes.find(undefined, kind, isUniform), operands);
  }

  /** Control flow has a block to itself, so that nothing is scheduled across it. */
  private controlBy(recipe: Recipe, operands: readonly Value[]): void {
    const { emitter, lanes } = this.selection;
    emitter.startBlock(emitter.loop);
    emitter.follow(
      recipe,
      operands.flatMap((operand) => lanes.of(operand)),
      [],
      recipe.once?.length ? Effect.Fence : 0,
    );
    emitter.startBlock(emitter.loop);
  }

  /** Branches on the first operand, and says whether all invocations go the same way. */
  private test(inst: Instruction, kind: Kind = 'if'): boolean {
    const isUniform = this.selection.uniformity.isUniform(inst.operands[0]);
    const fused = fusion(this.selection, inst, kind, isUniform);
    if (fused === undefined) this.control(kind, isUniform, inst.operands);
    else this.controlBy(fused.recipe, fused.operands);
    return isUniform;
  }

  private branch(inst: Instruction, isReachedTogether: boolean): void {
    const [then, otherwise] = inst.regions;
    if (this.isBareExit(inst)) {
      this.feed(then.terminator);
      this.feed(otherwise.terminator);
      this.test(inst, 'jump_if');
      return;
    }
    const isUniform = this.test(inst);
    this.region(then, isUniform && isReachedTogether);
    // The copies of an arm that only yields are made before the branch.
    if (!otherwise.isEmpty || otherwise.terminator.op !== Op.Yield) this.control('else', isUniform);
    this.region(otherwise, isUniform && isReachedTogether);
    this.control('end_if', isUniform);
  }

  /** An if that only leaves or continues a loop is one conditional jump. */
  private isBareExit({ regions: [then, otherwise] }: Instruction): boolean {
    const isExit = then.terminator.op === Op.Break || then.terminator.op === Op.Continue;
    return isExit && then.isEmpty && otherwise.isEmpty && otherwise.terminator.op === Op.Yield;
  }

  /** As a run of ifs, each after a comparison for each of its labels. */
  private cases(inst: Instruction): void {
    const { machine, emitter, lanes, uniformity } = this.selection;
    const isUniform = uniformity.isUniform(inst.operands[0]);
    const compare = machine.recipes.find(Op.IEq, 'compare', isUniform);
    for (const edge of inst.edges) this.feed(edge);
    const isBlock = inst.regions.length === 1;
    for (const region of inst.regions) {
      for (const _ of region.labels) emitter.follow(compare, lanes.of(inst.operands[0]), [], Effect.Fence);
      if (!isBlock) this.control('if', isUniform);
      this.region(region, isUniform);
      if (!isBlock) this.control('end_if', isUniform);
    }
  }

  private loop(inst: Instruction): void {
    const { emitter } = this.selection;
    const outer = emitter.loop;
    this.loops++;
    this.feed(inst.edges[0]);
    this.control('loop', this.isLeftTogether(inst));
    emitter.startBlock({ outer });
    for (const region of inst.regions) this.region(region, true);
    this.control('repeat', this.isLeftTogether(inst));
    emitter.startBlock(outer);
  }

  private isLeftTogether({ exits }: Instruction): boolean {
    return exits.every(({ host }) => {
      const guard = host.op === Op.RepeatIf ? host : host.region?.owner;
      return guard?.operands.every((condition) => this.selection.uniformity.isUniform(condition));
    });
  }

  private repeatIf(inst: Instruction): void {
    for (const edge of inst.edges) this.feed(edge);
    this.test(inst, 'jump_if');
  }

  private jump(inst: Instruction, isUniform: boolean): void {
    this.feed(inst);
    const goesToNext = inst.op !== Op.Break && inst.region?.owner === inst.target.owner;
    // A driver makes the rest of a block the other arm of the if that leaves it.
    if (!goesToNext && inst.op !== Op.Leave) this.control('jump', isUniform);
  }

  /** Brings a jump's operands to the registers of its target's params. */
  private feed({ target, operands }: Instruction): void {
    const { lanes, uniformity, preamble } = this.selection;
    const isFirst = !this.phis.has(target);
    this.phis.add(target);
    for (const [index, param] of target.params.entries()) {
      if (preamble.has(param)) continue;
      const operand = operands[index];
      if (target.jumps.length === 1) {
        lanes.set(param, lanes.of(operand));
        continue;
      }
      if (isFirst) {
        const isScalar = this.hasScalarUnit && param.type.scalar.kind !== 'float' && uniformity.isUniform(param);
        lanes.set(
          param,
          lanes.widthsOf(param.type).map((bits) => new Register(bits, isScalar)),
        );
      }
      const endsHere = operand.hasOneUse() || (target.owner as Instruction).encloses(operand);
      for (const [lane, phi] of lanes.of(param).entries())
        this.feedLane(lanes.at(operand, lane), phi as Register, endsHere);
    }
  }

  private feedLane(source: Source, phi: Register, endsHere: boolean): void {
    if (!isRegister(source)) {
      if (source.op !== Op.Undef) this.selection.emitter.copy(source, phi);
    } else if (
      source.home === phi.home ||
      (endsHere && source.isScalar === phi.isScalar && !this.claimed.has(source))
    ) {
      this.claimed.add(source);
      source.coalesceWith(phi);
      const sources = this.coalesced.get(phi) ?? [];
      sources.push(source);
      this.coalesced.set(phi, sources);
    } else this.selection.emitter.copy(source, phi);
  }

  private get hasScalarUnit(): boolean {
    return this.selection.machine.recipes.find(undefined, 'integer', true).once?.[0].isScalar === true;
  }
}

function removeDeadCode(blocks: readonly Block[], coalesced: ReadonlyMap<Register, readonly Register[]>): void {
  // The set is its own work list.
  const live = new Set<MachineInstruction | Register>();
  for (const block of blocks) for (const inst of block.instructions) if (inst.hasEffect) live.add(inst);
  for (const item of live) {
    if (item instanceof Register) {
      for (const writer of item.writers) live.add(writer);
      for (const source of coalesced.get(item) ?? []) live.add(source);
    } else for (const source of item.sources) if (isRegister(source)) live.add(source);
  }
  for (const block of blocks) block.instructions = block.instructions.filter((inst) => live.has(inst));
}
