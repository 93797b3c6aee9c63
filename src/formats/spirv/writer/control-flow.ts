import { FREE, SIGNED } from '../../../analysis/signs.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Join } from '../../../ir/join.ts';
import type { Func } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import { opFlags } from '../../../ir/ops/op.ts';
import type { Region } from '../../../ir/region.ts';
import { Flag, type Value } from '../../../ir/value.ts';
import { SelectionControl } from '../binary.ts';
import * as Spv from '../opcodes.generated.ts';
import { type Arm, Destination, type LoopMerge } from './blocks.ts';
import type { InstructionWriter } from './instructions.ts';
import { JoinWriter } from './joins.ts';
import { enumerant } from './output.ts';
import { NO_WORDS } from './section.ts';
import { literalWords } from './spelling.ts';
import { isWrittenAtUse, type ValueIds, type Writing } from './values.ts';

interface OpenLoop {
  readonly loop: Instruction;
  /** How many selections were open at its start. */
  readonly depth: number;
  /** How many aggregates had been built by then. */
  readonly aggregates: number;
  /** Set if a block of the body has become the continue target, so that control flows on into `continuing`. */
  continueTarget: number | undefined;
}

/** The ops that run one instruction if their operand holds. */
const GUARDED = new Map([
  [Op.DiscardIf, Spv.OpKill],
  [Op.TerminateIf, Spv.OpTerminateInvocation],
  [Op.DemoteIf, Spv.OpDemoteToHelperInvocation],
]);
const BRANCHING = opFlags([Op.If, Op.Loop, Op.Switch, ...GUARDED.keys()]);

/** Turns a function's regions into basic blocks, with as few branches as SPIR-V's structure rules allow. */
export class ControlFlowWriter {
  private readonly writing: Writing;
  private readonly values: ValueIds;
  private readonly instructions: InstructionWriter;
  private readonly joins: JoinWriter;
  private readonly func: Func;
  private innermost: OpenLoop | undefined = undefined;
  private depth = 0;
  /** How many arrays and structs have been built so far. */
  private aggregates = 0;

  constructor(writing: Writing, values: ValueIds, instructions: InstructionWriter, func: Func) {
    this.writing = writing;
    this.values = values;
    this.instructions = instructions;
    this.joins = new JoinWriter(writing, values, instructions);
    this.func = func;
  }

  region(region: Region): void {
    if (this.allButTerminator(region)) this.terminator(region.terminator);
  }

  /** False if control never gets to the terminator, and no block is left open. */
  private allButTerminator(region: Region): boolean {
    const { blocks } = this.writing;
    for (let inst = region.first as Instruction; inst !== region.last; inst = inst.next as Instruction) {
      const { op } = inst;
      blocks.subject = inst;
      if (!BRANCHING[op.code]) this.straight(inst);
      else if (op === Op.Loop) this.loop(inst);
      else if (op === Op.Switch) this.switch(inst);
      else if (op !== Op.If) this.guarded(inst, GUARDED.get(op) as number);
      else if (!this.if(inst)) return false;
    }
    return true;
  }

  private straight(inst: Instruction): void {
    const { op, type } = inst;
    if (op === Op.Variable || (type.isHandle && isWrittenAtUse(inst)) || isOnlyBranchedOn(inst)) return;
    if (type.isAggregate && op === Op.Construct) this.aggregates++;
    this.instructions.write(inst);
  }

  private terminator(inst: Instruction): void {
    const { blocks, signs } = this.writing;
    blocks.subject = inst;
    if (inst.op === Op.Continue && this.flowIntoContinuing(inst)) this.joins.bind(inst);
    else if (inst.op.isJump) this.joins.jump(inst);
    else if (inst.op === Op.RepeatIf) {
      for (const [index, arm] of this.fork(inst.operands[0]).entries()) {
        blocks.startArm(arm);
        this.joins.jump(inst.edges[index]);
      }
    } else {
      blocks.leaveLoopHeader();
      if (inst.op !== Op.Return) this.instructions.write(inst);
      else {
        const ids = inst.operands.map((value) => this.instructions.operand(value, signs.ofResult(this.func)));
        blocks.code().add(ids.length === 0 ? Spv.OpReturn : Spv.OpReturnValue, ids);
      }
    }
  }

  private if(construct: Instruction): boolean {
    const { blocks } = this.writing;
    const exit = construct.has(Flag.Flatten | Flag.DontFlatten) ? -1 : construct.regions.findIndex(isBareExit);
    if (exit >= 0) return this.conditionalExit(construct, exit);
    const end = blocks.labelOf(this.joins.destination(construct.target));
    this.arms(construct, this.fork(construct.operands[0], [end, selectionControl(construct)]));
    return true;
  }

  /** A branch out of a loop or a switch needs no merge, and the other arm just comes next. */
  private conditionalExit(construct: Instruction, exit: number): boolean {
    const { blocks } = this.writing;
    const staying = construct.regions[1 - exit];
    const onward = staying.terminator.op === Op.Yield ? (construct.next as Instruction) : staying.terminator;
    // With nothing left to do in this iteration, the branch can be the back edge itself.
    if (staying.isEmpty && onward.op === Op.Continue && construct.regions[exit].terminator.op === Op.Break) {
      const continuing = onward.target.region as Region;
      if (continuing.isEmpty && continuing.terminator.op === Op.Repeat) this.flowIntoContinuing(onward);
    }
    const arms = this.fork(construct.operands[0]);
    blocks.startArm(arms[exit]);
    this.terminator(construct.regions[exit].terminator);
    blocks.startArm(arms[1 - exit]);
    if (!this.allButTerminator(staying)) return false;
    if (staying.terminator.op === Op.Yield) this.joins.bind(staying.terminator);
    else this.terminator(staying.terminator);
    return staying.terminator.op === Op.Yield;
  }

  private switch(construct: Instruction): void {
    const [selector] = construct.operands;
    const id = this.values.id(selector, FREE);
    const signed = this.values.signOf(selector) === SIGNED;
    const cases = construct.regions.map(({ isDefault, labels }) =>
      isDefault ? undefined : labels.map((label) => literalWords(label, selector.type.width, signed)),
    );
    const arms = this.writing.blocks.switch(
      id,
      this.joins.destination(construct.target),
      selectionControl(construct),
      cases,
    );
    for (const [index, { join }] of construct.regions.entries()) {
      if (join !== undefined) this.joins.enterCase(join, arms[index]);
    }
    this.arms(construct, arms);
  }

  private arms(construct: Instruction, arms: readonly Arm[]): void {
    this.depth++;
    for (let index = 0; index < arms.length; index++) {
      const region = construct.regions[index];
      if (region.join === undefined) this.writing.blocks.startArm(arms[index]);
      else this.joins.land(region.join);
      this.region(region);
    }
    this.depth--;
    this.joins.land(construct.target);
  }

  private loop(loop: Instruction): void {
    const { blocks, output } = this.writing;
    const [body, continuing] = loop.regions;
    const end = blocks.labelOf(this.joins.destination(loop.target));
    const loopMerge: LoopMerge = { words: [end, 0, ...loopControl(loop)], at: 0 };
    const outer = this.innermost;
    const open: OpenLoop = { loop, depth: this.depth, aggregates: this.aggregates, continueTarget: undefined };
    this.innermost = open;

    this.joins.jump(loop.edges[0]);
    const completePhis = this.joins.landAtHeader(body.join as Join);
    blocks.deferLoopMerge(loopMerge);
    this.region(body);
    open.continueTarget ??= this.joins.land(continuing.join as Join);
    this.region(continuing);
    completePhis();
    output.code.patch(loopMerge.at + 2, open.continueTarget);

    this.innermost = outer;
    this.joins.land(loop.target);
  }

  /** Makes the open block the continue target, if it is the only way there and may take that role. */
  private flowIntoContinuing(jump: Instruction): boolean {
    const { blocks } = this.writing;
    const open = this.innermost as OpenLoop;
    if (open.continueTarget !== undefined) return true;
    if (jump.target.jumps.length > 1 || this.depth !== open.depth || isInsideExitArm(jump)) return false;
    const isOneBlockLoop = blocks.isInLoopHeader && !open.loop.regions[1].instructions().some(splitsBlock);
    if (blocks.hasRole && !isOneBlockLoop) return false;
    // SPIRV-Cross prints a continue block as assignments, and HLSL can build an aggregate only in a declaration.
    if (this.aggregates > open.aggregates) return false;
    open.continueTarget = blocks.current();
    return true;
  }

  private guarded(inst: Instruction, opcode: number): void {
    const { blocks } = this.writing;
    const end = new Destination();
    const [taken, skipped] = this.fork(inst.operands[0], [blocks.labelOf(end), 0]);
    blocks.startArm(taken);
    blocks.code().add(opcode, NO_WORDS);
    if (inst.op === Op.DemoteIf) blocks.branch(end, []);
    blocks.startArm(skipped);
    blocks.branch(end, []);
    blocks.start(end.label, true);
  }

  private fork(condition: Value, merge?: readonly number[]): Arm[] {
    const isNegated = isOnlyBranchedOn(condition) && !this.values.isGlobal(condition);
    const arms = this.writing.blocks.fork(
      this.values.id(isNegated ? (condition as Instruction).operands[0] : condition, FREE),
      merge,
    );
    return isNegated ? arms.reverse() : arms;
  }
}

function isBareExit({ isEmpty, terminator: { op } }: Region): boolean {
  return isEmpty && (op === Op.Break || op === Op.Continue || op === Op.Leave);
}

/** The exit of a conditional branch is written before the code that stays, so `continuing` cannot follow it. */
function isInsideExitArm({ region }: Instruction): boolean {
  const { op, regions } = (region as Region).owner as Instruction;
  return op === Op.If && regions.find(isBareExit) === region;
}

function splitsBlock({ op }: Instruction): boolean {
  return op.isConstruct || op === Op.DemoteIf;
}

const BRANCHES = new Set([Op.If, Op.RepeatIf, ...GUARDED.keys()]);

/** A negation that costs nothing, because its users can swap their targets instead. */
function isOnlyBranchedOn(value: Value): boolean {
  if (value.op !== Op.Not) return false;
  for (let use = value.firstUse; use !== undefined; use = use.next) if (!BRANCHES.has(use.user.op)) return false;
  return true;
}

function selectionControl(construct: Instruction): number {
  return construct.has(Flag.DontFlatten)
    ? SelectionControl.DontFlatten
    : construct.has(Flag.Flatten)
      ? SelectionControl.Flatten
      : 0;
}

function loopControl(loop: Instruction): number[] {
  const hint = loop.has(Flag.DontUnroll) ? 'DontUnroll' : loop.has(Flag.Unroll) ? 'Unroll' : 'None';
  const controls = [{ kind: hint, args: [] }, ...loop.decorations]
    .map(({ kind, args }) => ({ bit: enumerant('LoopControl', kind).value, args: args as readonly number[] }))
    .sort((a, b) => a.bit - b.bit);
  return [controls.reduce((mask, { bit }) => mask | bit, 0), ...controls.flatMap(({ args }) => args)];
}
