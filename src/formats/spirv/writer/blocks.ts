import type { Instruction, SourceLocation } from '../../../ir/instruction.ts';
import * as Spv from '../opcodes.generated.ts';
import type { Output } from './output.ts';
import type { Section } from './section.ts';

/** A block that jumps lead to, and the ids that each of them brings for its phis. */
export class Destination {
  /** 0 until something needs it. */
  label = 0;
  readonly incoming: { readonly from: number; readonly ids: readonly number[] }[] = [];
}

/** A conditional branch or a switch. */
export interface Fork {
  readonly from: number;
  /** A switch's end: the only destination that it may name directly. */
  readonly switchEnd: Destination | undefined;
  /** The last destination that it was made to name directly. */
  shortcut?: Destination;
}

/** One way out of a fork, with the positions of the operands that are to name its block. */
export interface Arm {
  readonly fork: Fork;
  readonly sites: readonly number[];
  /** It has labels. It gets a block even if empty: SPIRV-Cross would print a bare `case` in GLSL ES 1.00, which has none. */
  readonly isCase?: boolean;
}

/** An `OpLoopMerge` that waits for the end of its header block. */
export interface LoopMerge {
  readonly words: readonly number[];
  /** Where it was written. */
  at: number;
}

/**
 * Starts and ends basic blocks. An arm gets its block only when something is written into it: if
 * all it does is jump, the fork goes straight to the destination.
 */
export class BlockWriter {
  /** Goes up with each block. */
  serial = 0;
  /** The instruction whose code comes next. All that is visible at it has been written, and dominates that code. */
  subject: Instruction | undefined = undefined;
  /** For debug information: the subject of the code at each offset. */
  readonly subjects: Map<number, Instruction> | undefined;
  /** Whether the open block is a merge block or a loop's header, and so cannot take on another role. */
  hasRole = false;
  private readonly output: Output;
  private label = 0;
  private arm: Arm | undefined = undefined;
  private loopMerge: LoopMerge | undefined = undefined;
  private writtenLocation: SourceLocation | undefined = undefined;

  constructor(output: Output, notesSubjects: boolean) {
    this.output = output;
    this.subjects = notesSubjects ? new Map() : undefined;
  }

  get isInLoopHeader(): boolean {
    return this.loopMerge !== undefined;
  }

  /** The open block's label. */
  current(): number {
    if (this.arm !== undefined) {
      const { sites } = this.arm;
      this.start(this.output.newId(), false);
      this.output.code.patchAll(sites, this.label);
    }
    return this.label;
  }

  /** Where to write the next instruction of the open block, with the block started and the line stated. */
  code(): Section {
    if (this.arm !== undefined) this.current();
    const { subject, output } = this;
    if (subject?.location !== this.writtenLocation && output.keepsDebugInfo) this.writeLocation(subject?.location);
    if (subject !== undefined) this.subjects?.set(output.code.length, subject);
    return output.code;
  }

  /** Writes an instruction that no value of the IR stands for, and gives its id. */
  helper(opcode: number, typeId: number, operands: readonly number[]): number {
    const id = this.output.newId();
    this.code().define(opcode, typeId, id, operands);
    return id;
  }

  start(label: number, hasRole: boolean): void {
    this.output.code.begin(Spv.OpLabel).word(label).end();
    this.label = label;
    this.hasRole = hasRole;
    this.arm = undefined;
    this.writtenLocation = undefined;
    this.serial++;
  }

  startArm(arm: Arm): void {
    this.arm = arm;
    this.hasRole = false;
    this.serial++;
  }

  /** Makes the open block a loop's header. */
  deferLoopMerge(loopMerge: LoopMerge): void {
    this.loopMerge = loopMerge;
  }

  labelOf(destination: Destination): number {
    destination.label ||= this.output.newId();
    return destination.label;
  }

  branch(destination: Destination, ids: readonly number[]): void {
    const label = this.labelOf(destination);
    if (this.arm !== undefined && this.takeShortcut(this.arm, destination, ids)) return;
    this.beginTerminator(Spv.OpBranch).word(label).end();
    destination.incoming.push({ from: this.label, ids });
  }

  /** Ends the block with a two-way branch: a selection's header if `merge` gives the operands of its `OpSelectionMerge`. */
  fork(condition: number, merge?: readonly number[]): [whenTrue: Arm, whenFalse: Arm] {
    const code = this.beginTerminator(Spv.OpBranchConditional, merge);
    code.word(condition).word(0).word(0).end();
    const fork = { from: this.label, switchEnd: undefined };
    return [
      { fork, sites: [code.length - 2] },
      { fork, sites: [code.length - 1] },
    ];
  }

  /** Ends the block with a switch. Each case is a list of literals, and the default one has none. */
  switch(
    selector: number,
    end: Destination,
    control: number,
    cases: readonly (readonly number[][] | undefined)[],
  ): Arm[] {
    const code = this.beginTerminator(Spv.OpSwitch, [this.labelOf(end), control]);
    const defaultSite = code.word(selector).word(0).length - 1;
    const fork = { from: this.label, switchEnd: end };
    const arms = cases.map((literals) => ({
      fork,
      sites: literals?.map((literal) => code.all(literal).word(0).length - 1) ?? [defaultSite],
      isCase: literals !== undefined,
    }));
    code.end();
    return arms;
  }

  /** A header has to end in a branch, so anything else needs a block after it. */
  leaveLoopHeader(): void {
    if (this.loopMerge === undefined) return;
    const label = this.output.newId();
    this.beginTerminator(Spv.OpBranch).word(label).end();
    this.start(label, false);
  }

  private beginTerminator(opcode: number, selectionMerge?: readonly number[]): Section {
    const { code } = this.output;
    if (selectionMerge !== undefined) {
      this.leaveLoopHeader();
      this.code().add(Spv.OpSelectionMerge, selectionMerge);
    } else if (this.loopMerge !== undefined) {
      this.loopMerge.at = this.code().length;
      code.add(Spv.OpLoopMerge, this.loopMerge.words);
      this.loopMerge = undefined;
    } else return this.code().begin(opcode);
    return code.begin(opcode);
  }

  /** A phi tells its sources apart by block, so a fork can name a destination only once. */
  private takeShortcut({ fork, sites, isCase }: Arm, destination: Destination, ids: readonly number[]): boolean {
    if (isCase || fork.shortcut === destination) return false;
    if (fork.switchEnd !== undefined && fork.switchEnd !== destination) return false;
    destination.incoming.push({ from: fork.from, ids });
    fork.shortcut = destination;
    this.output.code.patchAll(sites, destination.label);
    this.arm = undefined;
    return true;
  }

  private writeLocation(wanted: SourceLocation | undefined): void {
    const { writtenLocation: written, output } = this;
    const location = isPlainLine(wanted) ? wanted : undefined;
    if (location === undefined) {
      if (written !== undefined) output.code.begin(Spv.OpNoLine).end();
    } else if (
      location.line !== written?.line ||
      location.column !== written.column ||
      location.file !== written.file
    ) {
      output.code.add(Spv.OpLine, [output.stringId(location.file), location.line, location.column]);
    }
    this.writtenLocation = location;
  }
}

/** Whether it is for `OpLine`. A debugger's scope may have no line, and its lines have an instruction of their own. */
function isPlainLine(location: SourceLocation | undefined): boolean {
  return location?.place === undefined || (location.place.span === undefined && location.line > 0);
}
