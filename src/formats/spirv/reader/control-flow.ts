import type { Bits } from '../../../ir/bits.ts';
import { addCase, type Builder, fallthroughJoin, joinAt, jumpTo } from '../../../ir/builder.ts';
import type { DecorationKind } from '../../../ir/decorations.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Join } from '../../../ir/join.ts';
import { MAX_NESTING } from '../../../ir/limits.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { Region } from '../../../ir/region.ts';
import { BOOL, VOID } from '../../../ir/types.ts';
import { Flag, type Value } from '../../../ir/value.ts';
import { SelectionControl } from '../binary.ts';
import * as Spv from '../opcodes.generated.ts';
import type { Block, FunctionBody } from './blocks.ts';
import { orderCases } from './cases.ts';
import type { Cursor } from './cursor.ts';
import type { DebugInfoReader } from './debug/index.ts';
import { Detours } from './detours.ts';
import { InstructionReader } from './instructions.ts';
import { findMeetings } from './meetings.ts';
import { Phis } from './phis.ts';
import { Scopes } from './scopes.ts';
import type { Source } from './source.ts';

/** Control is about to enter a block, with these values for its phis. */
interface Arrival {
  readonly block: Block;
  readonly values: readonly Value[];
}

/** What a region's code may jump out to. */
interface Surroundings {
  readonly loop: Instruction | undefined;
  /** The innermost switch, unless a loop lies between. */
  readonly switch: Instruction | undefined;
  readonly isContinuing: boolean;
}

/**
 * Turns a function's blocks into a tree of regions, by following branches from the entry. While a
 * construct is open its merge block, continue target and cases stand for joins, so a branch to one
 * is a jump; any other branch just goes on in the same region. Blocks never reached are never read.
 */
export class ControlFlowReader {
  private readonly cursor: Cursor;
  private readonly builder: Builder;
  private readonly body: FunctionBody;
  private readonly scopes: Scopes;
  private readonly phis: Phis;
  private readonly instructions: InstructionReader;
  /** Only in a function where branches meet before their merge block. */
  private readonly detours: Detours | undefined;
  private around: Surroundings = { loop: undefined, switch: undefined, isContinuing: false };

  constructor(source: Source, body: FunctionBody, debugInfo: DebugInfoReader) {
    this.cursor = source.cursor;
    this.builder = source.builder;
    this.body = body;
    const meetings = findMeetings(source, body);
    this.scopes = new Scopes(source, meetings.size > 0);
    this.phis = new Phis(source, this.scopes);
    this.detours = meetings.size > 0 ? new Detours(this.builder, this.scopes, this.phis, meetings) : undefined;
    this.instructions = new InstructionReader(source, this.scopes, debugInfo);
  }

  read(): void {
    const [entry] = this.body.blocks.values();
    this.cursor.seek(this.body.at);
    if (entry.phis.length > 0) this.cursor.fail('the first block of a function has a phi');
    this.scopes.enter(this.body.func.body);
    this.readFrom({ block: entry, values: [] });
    this.scopes.leave();
  }

  /** Reads on until the current region has its terminator. */
  private readFrom(start: Arrival | undefined): void {
    for (let arrival = start; arrival !== undefined; ) {
      const { block, values } = arrival;
      if (block.isRead)
        this.cursor.fail(
          `unstructured control flow: block ${block.label} is reached from two places but merges no construct`,
        );
      block.isRead = true;
      if (block.isLoopHeader) arrival = this.readLoop(block, values);
      else {
        this.phis.bind(block, values);
        arrival = this.readBlock(block);
      }
    }
  }

  private readBlock(block: Block): Arrival | undefined {
    const { cursor } = this;
    this.instructions.readBody(block);
    if (cursor.opcode === Spv.OpBranch) return this.follow(block, this.nextBlock());
    if (cursor.opcode === Spv.OpBranchConditional) return this.readConditional(block);
    if (cursor.opcode === Spv.OpSwitch) return this.readSwitch(block);
    if (cursor.opcode === Spv.OpUnreachable) return this.endUnreachable();
    if (this.around.isContinuing) cursor.fail(`${cursor.row.name} is not allowed in a continue construct`);
    if (cursor.opcode === Spv.OpReturn || cursor.opcode === Spv.OpReturnValue) {
      const values = cursor.opcode === Spv.OpReturn ? [] : [this.scopes.operand(cursor.word())];
      if ((values[0]?.type ?? VOID) !== this.body.func.returnType)
        cursor.fail("a return does not match the function's type");
      this.builder.emit(Op.Return, values);
    } else this.instructions.readExit();
    return undefined;
  }

  /** Takes one edge of the graph. */
  private follow(from: Block, to: Block): Arrival | undefined {
    const values = this.phis.valuesOnEdge(from, to);
    const { detours } = this;
    return detours?.isNeededFor(to) ? detours.depart(to, values) : this.arrive(to, values);
  }

  private arrive(block: Block, values: readonly Value[]): Arrival | undefined {
    if (block.join === undefined) return { block, values };
    if (!this.canJumpTo(block.join)) this.refuseBranch(block);
    this.builder.jump(block.join, values);
    return undefined;
  }

  private refuseBranch({ label }: Block): never {
    return this.cursor.fail(
      `unstructured control flow: the branch to block ${label} is no legal way out of its construct`,
    );
  }

  private canJumpTo(join: Join): boolean {
    const { current } = this.scopes;
    const op = jumpTo(join);
    if (op === Op.Leave) return join.owner === this.around.switch;
    if (op === Op.Break || op === Op.Continue) return join.owner === this.around.loop;
    return current.owner === join.owner && current !== join.region;
  }

  private readConditional(block: Block): Arrival | undefined {
    const { cursor, builder } = this;
    const condition = this.scopes.operand(cursor.word());
    if (condition.type !== BOOL) cursor.fail("a branch's condition is not a boolean");
    const targets = [this.nextBlock(), this.nextBlock()];
    if (block.mergeAt !== 0 && !block.isLoopHeader) return this.readIf(block, condition, targets);
    if (targets[0] === targets[1]) return this.follow(block, targets[0]);

    const exits = targets.map(({ join }) => join && jumpTo(join));
    if (exits.includes(Op.Repeat)) return this.readLoopTest(block, condition, targets);
    const exit = exits.findIndex((op) => op === Op.Break || op === Op.Continue || op === Op.Leave);
    if (exit < 0)
      return this.readArms(
        block,
        builder.if(condition),
        targets,
        targets.find(({ join }) => join !== undefined),
        true,
      );

    // A conditional way out: the code that stays follows the `if`.
    const construct = builder.if(condition);
    this.skip(construct, 1 - exit);
    this.scopes.enter(construct.regions[exit]);
    this.follow(block, targets[exit]);
    this.scopes.leave();
    return this.follow(block, targets[1 - exit]);
  }

  private readIf(header: Block, condition: Value, targets: readonly Block[]): Arrival | undefined {
    const construct = this.builder.if(targets[0] === targets[1] ? this.builder.constants.bool(true) : condition);
    const merge = this.selectionMerge(header, construct);
    // Older compilers merge a selection at its loop's continue target. Its arms then jump straight there.
    const isShared = merge.join !== undefined && jumpTo(merge.join) !== Op.Yield;
    return this.readArms(header, construct, targets, isShared ? undefined : merge, false);
  }

  /**
   * Reads both arms, with `merge` standing for the end of this `if`. A branch with no merge of its
   * own may borrow one: then the rest of the region, which leads there too, becomes an arm.
   */
  private readArms(
    header: Block,
    construct: Instruction,
    targets: readonly Block[],
    merge: Block | undefined,
    borrows: boolean,
  ): Arrival | undefined {
    const outer = merge?.join;
    if (this.detours !== undefined) this.detours.begin(borrows ? undefined : merge);
    else if (merge !== undefined) this.open(merge, construct.target, borrows);
    for (let index = 0; index < 2; index++) {
      const saved = this.enter(construct.regions[index], this.around);
      if (index === 1 && targets[0] === targets[1]) this.endUnreachable();
      else this.readFrom(this.follow(header, targets[index]));
      this.leave(saved);
    }
    return this.detours === undefined ? this.close(construct, merge, outer) : this.readMeetings(this.detours);
  }

  /** After an `if`, reads the blocks at which its arms meet, each under a test. */
  private readMeetings(detours: Detours): Arrival | undefined {
    for (let block = detours.takeComplete(); block !== undefined; block = detours.takeComplete()) {
      const guard = this.builder.if(detours.isBoundFor(block));
      const saved = this.enter(guard.regions[0], this.around);
      this.readFrom({ block, values: detours.arrive(block) });
      this.leave(saved);
      this.skip(guard, 1);
    }
    const { merge, counts } = detours.end();
    const [first, second] = counts.keys();
    if (first === undefined) return this.endUnreachable();
    if (merge === undefined && detours.isInArm) return detours.passOn(counts);
    // What is left is this selection's merge block, or the case that the present one falls into.
    if (second !== undefined || (first !== merge && first.join === undefined))
      this.refuseBranch(first === merge ? second : first);
    return this.arrive(first, detours.arrive(first));
  }

  private skip(construct: Instruction, arm: number): void {
    this.scopes.enter(construct.regions[arm]);
    this.builder.jump(construct.target);
    this.scopes.leave();
  }

  private readSwitch(header: Block): Arrival | undefined {
    const { cursor, builder } = this;
    const selector = this.scopes.operand(cursor.word());
    if (selector.type.kind !== 'int') cursor.fail("a switch's selector is not an integer");
    if (header.mergeAt === 0 || header.isLoopHeader)
      cursor.fail('unstructured control flow: OpSwitch has no OpSelectionMerge');
    const defaultTarget = this.nextBlock();
    const labels = this.caseLabels(selector.type.width);
    if (!labels.has(defaultTarget)) labels.set(defaultTarget, []);

    const entries = [...labels.keys()].map((block) => ({ block, values: this.phis.valuesOnEdge(header, block) }));
    const construct = builder.switch(selector);
    const merge = this.selectionMerge(header, construct);
    this.open(merge, construct.target, false);
    const cases = entries.map(({ block, values }) => {
      const region = addCase(
        construct,
        block === defaultTarget ? [] : (labels.get(block) as Bits[]),
        block === defaultTarget,
      );
      const isFallenInto = block.join === undefined && block.branchesIn > (block.isLoopHeader ? 1 : 0);
      if (!isFallenInto) return { region, block, values };
      this.open(block, fallthroughJoin(region), false);
      region.join?.jumps[0].setOperands(values);
      return { region, block, values: undefined };
    });
    const inCase = { ...this.around, switch: construct };
    for (const { region, block, values } of cases) {
      const saved = this.enter(region, inCase);
      if (values !== undefined) this.readFrom(this.arrive(block, values));
      else {
        const join = block.join as Join;
        block.join = undefined;
        this.readFrom({ block, values: [...join.params] });
        block.join = join;
      }
      this.leave(saved);
    }
    for (const { block, values } of cases) if (values === undefined) block.join = undefined;
    if (!orderCases(construct))
      cursor.failAt(
        header.terminatorAt,
        'unstructured control flow: the cases of a switch fall through in no possible order',
      );
    return this.close(construct, merge, undefined);
  }

  private caseLabels(width: number): Map<Block, Bits[]> {
    const { cursor } = this;
    const labels = new Map<Block, Bits[]>();
    const seen = new Set<Bits>();
    while (cursor.hasMore) {
      const label = cursor.number(width);
      if (seen.has(label)) cursor.fail(`a switch has the label ${label} twice`);
      seen.add(label);
      const target = this.nextBlock();
      if (labels.get(target)?.push(label) === undefined) labels.set(target, [label]);
    }
    return labels;
  }

  private readLoop(header: Block, firstValues: readonly Value[]): Arrival | undefined {
    const { cursor, builder } = this;
    const loop = builder.loop(firstValues);
    const [body, continuing] = loop.regions;
    cursor.seek(header.mergeAt);
    const merge = this.nextBlock();
    const continueTarget = this.nextBlock();
    this.readLoopControl(loop);
    this.phis.addParams(header, joinAt(body));
    this.phis.bind(header, joinAt(body).params);
    this.open(merge, loop.target, false);
    this.open(continueTarget, joinAt(continuing), false);

    let saved = this.enter(body, { loop, switch: undefined, isContinuing: this.around.isContinuing });
    this.readFrom(this.readBlock(header));
    this.leave(saved);

    continueTarget.join = undefined;
    header.join = joinAt(body);
    saved = this.enter(continuing, { loop: undefined, switch: undefined, isContinuing: true });
    const { jumps, params } = joinAt(continuing);
    if (jumps.length === 0) this.endUnreachable();
    else this.readFrom(this.arrive(continueTarget, [...params]));
    this.leave(saved);
    header.join = undefined;
    return this.close(loop, merge, undefined);
  }

  private readLoopControl(loop: Instruction): void {
    const { cursor } = this;
    for (const { name, operands } of cursor.maskBits('LoopControl', cursor.word())) {
      const args = operands.map(() => cursor.word());
      if (name === 'Unroll' || name === 'DontUnroll') loop.flags |= Flag[name];
      else loop.decorations = [...loop.decorations, { kind: name as DecorationKind, args }];
    }
  }

  private readLoopTest(block: Block, condition: Value, targets: readonly Block[]): undefined {
    const { builder } = this;
    const repeats = targets[0].join !== undefined && jumpTo(targets[0].join) === Op.Repeat;
    const [header, merge] = repeats ? targets : targets.toReversed();
    const loop = header.join?.owner as Instruction;
    if (merge.join !== loop.target || this.scopes.current !== loop.regions[1]) {
      this.cursor.fail("unstructured control flow: a back edge's other target is not its loop's merge block");
    }
    const [nextValues, results] = [header, merge].map((target) => this.phis.valuesOnEdge(block, target));
    builder.repeatIf(repeats ? condition : builder.emit(Op.Not, [condition]), loop, nextValues, results);
    return undefined;
  }

  private selectionMerge(header: Block, construct: Instruction): Block {
    const { cursor } = this;
    cursor.seek(header.mergeAt);
    const merge = this.nextBlock();
    const control = cursor.word();
    if (control & SelectionControl.Flatten) construct.flags |= Flag.Flatten;
    if (control & SelectionControl.DontFlatten) construct.flags |= Flag.DontFlatten;
    return merge;
  }

  /** Makes branches to `block` jump to `join`. */
  private open(block: Block, join: Join, mayBeOpen: boolean): void {
    if (block.join !== undefined && !mayBeOpen)
      this.cursor.fail(`unstructured control flow: block ${block.label} ends two constructs`);
    block.join = join;
    this.phis.addParams(block, join);
  }

  private close(construct: Instruction, merge: Block | undefined, outer: Join | undefined): Arrival | undefined {
    if (merge !== undefined) merge.join = outer;
    if (merge === undefined || construct.exits.length === 0) {
      construct.target.removeParams(() => true);
      return this.endUnreachable();
    }
    return this.arrive(merge, construct.results.slice(0, merge.phis.length));
  }

  /** A continuing region has to reach its `repeat`, so dead code there jumps on with undefined values. */
  private endUnreachable(): undefined {
    const { builder } = this;
    const region = this.scopes.current;
    if (!this.around.isContinuing) builder.emit(Op.Unreachable, []);
    else {
      const construct = region.owner as Instruction;
      const target =
        construct.op === Op.Loop
          ? joinAt(construct.regions[region === construct.regions[0] ? 1 : 0])
          : construct.target;
      this.scopes.fillers.add(
        builder.jump(
          target,
          target.params.map(({ type }) => builder.constants.undef(type)),
        ),
      );
    }
    return undefined;
  }

  private enter(region: Region, around: Surroundings): Surroundings {
    const saved = this.around;
    if (this.scopes.depth > MAX_NESTING) this.cursor.fail(`control flow nests deeper than the limit of ${MAX_NESTING}`);
    this.around = around;
    this.scopes.enter(region);
    return saved;
  }

  private leave(saved: Surroundings): void {
    this.around = saved;
    this.scopes.leave();
  }

  private nextBlock(): Block {
    const label = this.cursor.word();
    return (
      this.body.blocks.get(label) ??
      this.cursor.fail(`${this.cursor.row.name}: id ${label} is not a block of this function`)
    );
  }
}
