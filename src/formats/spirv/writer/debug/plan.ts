/** Goes through the finished code, and plans what to say before each instruction. */

import type { Description, Frame, Place, Remains, SourceVariable } from '../../../../ir/debug/info.ts';
import { NONE } from '../../../../ir/decorations.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import type { Func } from '../../../../ir/module.ts';
import { isVisibleAt } from '../../../../ir/order.ts';
import type { Value } from '../../../../ir/value.ts';
import { Debug } from '../../debug-set.ts';
import * as Spv from '../../opcodes.generated.ts';
import type { ValueIds, Writing } from '../values.ts';
import type { DescriptionWriter } from './descriptions.ts';
import { type Statement, type Surroundings, Tracker } from './tracker.ts';

export interface Insertion {
  /** The offset in the code of the instruction that it precedes. */
  readonly at: number;
  readonly startsBlock: boolean;
  /** Only at the start of a function. */
  readonly func: Func | undefined;
  readonly statements: readonly Statement[];
  readonly place: Place | undefined;
}

/** Nothing may precede a variable. An access chain does no work, and is often hoisted far from its line. */
const SILENT = new Set([Spv.OpVariable, Spv.OpAccessChain]);

export class Planner implements Surroundings {
  readonly remains: Remains;
  readonly insertions: Insertion[] = [];
  /** The variables that have a value or a home anywhere. */
  readonly valued = new Set<Description>();
  private readonly writing: Writing;
  private readonly values: ValueIds;
  private readonly descriptions: DescriptionWriter;
  private readonly words: Int32Array;
  private readonly outermostFrames = new Map<Frame, Frame>();
  private at = 0;
  private isEntry = false;
  private usedGlobals: ReadonlySet<Value> = new Set();

  constructor(writing: Writing, values: ValueIds, descriptions: DescriptionWriter, remains: Remains) {
    this.remains = remains;
    this.writing = writing;
    this.values = values;
    this.descriptions = descriptions;
    this.words = writing.output.code.contents;
  }

  /** Each function in the order written. */
  plan(func: Func, usedGlobals: ReadonlySet<Instruction>): void {
    const { words } = this;
    const { module, blocks } = this.writing;
    const tracker = new Tracker(this);
    this.isEntry = module.entryPoints.some((entry) => entry.func === func);
    this.usedGlobals = usedGlobals;
    let starts: Func | undefined = func;
    let startsBlock = false;
    let last: Instruction | undefined;
    for (let opcode = 0; opcode !== Spv.OpFunctionEnd; this.at += words[this.at] >>> 16) {
      const { at } = this;
      const subject = blocks.subjects?.get(at);
      opcode = words[at] & 0xffff;
      if (opcode === Spv.OpLabel) {
        tracker.enterBlock(words[at + 1]);
        startsBlock = true;
      } else if (subject !== undefined && !SILENT.has(opcode) && (subject !== last || startsBlock)) {
        const place = this.placeOf(subject, func);
        this.insertions.push({ at, startsBlock, func: starts, statements: tracker.before(subject, place), place });
        [starts, startsBlock, last] = [undefined, false, subject];
      }
      for (const label of targetsAt(words, at, last)) tracker.branchTo(label);
    }
    for (const { description } of tracker.valued) this.valued.add(description);
  }

  /** To name a global variable is to use it, which would have to be declared in the entry point's interface. */
  canName(value: Value, at: Instruction): boolean {
    if (value.op.isConstant) return true;
    if (this.values.isGlobal(value)) return value.type.kind !== 'pointer' || this.usedGlobals.has(value);
    return isVisibleAt(value, at) && this.values.localId(value) !== 0;
  }

  /** A global that has lost its memory is stated where the program starts, and in all that is inlined there. */
  isStated({ description, frame }: SourceVariable): boolean {
    if (frame !== undefined) return true;
    return (
      this.isEntry && (description.instruction !== Debug.GlobalVariable || !this.descriptions.hasHome(description))
    );
  }

  /** None, if a pass has given the instruction a location from another function. */
  private placeOf({ location }: Instruction, func: Func): Place | undefined {
    const place = location?.place;
    if (place === undefined) return undefined;
    let outermost = this.outermostFrames.get(place.frame);
    if (outermost === undefined) {
      for (outermost = place.frame; outermost.caller !== undefined; ) outermost = outermost.caller.frame;
      this.outermostFrames.set(place.frame, outermost);
    }
    return outermost === func.debug?.frame ? place : undefined;
  }
}

function targetsAt(words: Int32Array, at: number, subject: Instruction | undefined): readonly number[] {
  const opcode = words[at] & 0xffff;
  if (opcode === Spv.OpBranch) return [words[at + 1]];
  if (opcode === Spv.OpBranchConditional) return [words[at + 2], words[at + 3]];
  if (opcode !== Spv.OpSwitch) return NONE;
  const stride = subject?.operands[0].type.width === 64 ? 3 : 2;
  return [...words.subarray(at + 2, at + (words[at] >>> 16)).filter((_, index) => index % stride === 0)];
}
