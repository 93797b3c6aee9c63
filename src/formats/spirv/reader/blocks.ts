import type { Join } from '../../../ir/join.ts';
import { Func } from '../../../ir/module.ts';
import { VOID } from '../../../ir/types.ts';
import { Flag } from '../../../ir/value.ts';
import { FunctionControl } from '../binary.ts';
import * as Spv from '../opcodes.generated.ts';
import type { Cursor } from './cursor.ts';
import { defineResult } from './results.ts';
import type { Source } from './source.ts';

/** Where the parts of one basic block lie in the input. */
export class Block {
  readonly label: number;
  readonly start: number;
  readonly phis: number[] = [];
  /** Of its `OpSelectionMerge` or `OpLoopMerge`; 0 if it has none. */
  mergeAt = 0;
  isLoopHeader = false;
  /** Whether some header names it as its merge block or continue target. */
  isDeclared = false;
  terminatorAt = 0;
  /** How many unconditional and two-way branches lead here from earlier or later blocks. */
  branchesIn = 0;
  /** While a construct that it ends or continues is being read: what a branch to it jumps to. */
  join: Join | undefined = undefined;
  isRead = false;
  /** For each predecessor's label, the id that each phi takes from it. */
  phiSources: Map<number, number[]> | undefined = undefined;

  constructor(label: number, start: number) {
    this.label = label;
    this.start = start;
  }
}

export interface FunctionBody {
  readonly func: Func;
  readonly at: number;
  /** By label, the entry block first. */
  readonly blocks: Map<number, Block>;
}

const TERMINATORS = new Set([
  Spv.OpBranch,
  Spv.OpBranchConditional,
  Spv.OpSwitch,
  Spv.OpReturn,
  Spv.OpReturnValue,
  Spv.OpUnreachable,
  Spv.OpKill,
  Spv.OpTerminateInvocation,
  Spv.OpIgnoreIntersectionKHR,
  Spv.OpTerminateRayKHR,
  Spv.OpEmitMeshTasksEXT,
  Spv.OpAbortKHR,
]);

/** What may stand between blocks and between functions. */
export const ANYWHERE: ReadonlySet<number> = new Set([
  Spv.OpLine,
  Spv.OpNoLine,
  Spv.OpNop,
  Spv.OpExtInst,
  Spv.OpExtInstWithForwardRefsKHR,
]);

/** Declares the function that starts at the cursor and finds its blocks, so that any function can call any other. */
export function scanFunction(source: Source): FunctionBody {
  const { cursor } = source;
  const { at } = cursor;
  const func = declare(source);
  const blocks = new Map<number, Block>();
  const branchTargets: number[] = [];
  const declared: number[] = [];
  let block: Block | undefined;
  for (;;) {
    const previous = cursor.at;
    if (!cursor.advance()) cursor.failAt(cursor.end, 'truncated: the file ends inside a function');
    const { opcode } = cursor;
    if (block !== undefined) {
      if (opcode === Spv.OpPhi) block.phis.push(cursor.at);
      else if (opcode === Spv.OpSelectionMerge || opcode === Spv.OpLoopMerge) {
        block.mergeAt = cursor.at;
        block.isLoopHeader = opcode === Spv.OpLoopMerge;
        declared.push(cursor.word());
        // A loop that is its own continue target may still be entered from several blocks.
        if (block.isLoopHeader && cursor.word() !== block.label) declared.push(cursor.words[cursor.at + 2]);
      } else if (opcode === Spv.OpLabel || opcode === Spv.OpFunctionEnd) refuseUnended(cursor, block, previous);
      else if (TERMINATORS.has(opcode)) {
        if (opcode === Spv.OpBranchConditional)
          branchTargets.push(cursor.words[cursor.at + 2], cursor.words[cursor.at + 3]);
        else if (opcode === Spv.OpBranch) branchTargets.push(cursor.word());
        block.terminatorAt = cursor.at;
        block = undefined;
      }
    } else if (opcode === Spv.OpLabel) {
      block = new Block(cursor.word(), cursor.end);
      if (blocks.has(block.label)) cursor.fail(`id ${block.label} is defined twice`);
      blocks.set(block.label, block);
    } else if (opcode === Spv.OpFunctionParameter && blocks.size === 0) declareParameter(source, func);
    else if (opcode === Spv.OpFunctionEnd) break;
    else if (!ANYWHERE.has(opcode)) cursor.fail(`${cursor.row.name} stands outside any block`);
  }
  if (blocks.size === 0) cursor.failAt(at, 'a function has no body, and is not imported');
  for (const label of branchTargets) {
    const target = blocks.get(label);
    if (target !== undefined) target.branchesIn++;
  }
  for (const label of declared) {
    const target = blocks.get(label);
    if (target !== undefined) target.isDeclared = true;
  }
  return { func, at, blocks };
}

/** The block's last instruction may be a terminator that is newer than the grammar: then asking for its row gives up. */
function refuseUnended(cursor: Cursor, block: Block, lastAt: number): never {
  cursor.seek(lastAt);
  return cursor.fail(`block ${block.label} has no terminator: it ends in ${cursor.row.name}`);
}

function declare(source: Source): Func {
  const { cursor } = source;
  const returnType = source.type(cursor.word());
  const id = cursor.word();
  const control = cursor.word();
  const { name, decorations } = source.annotations.of(id);
  const func = new Func(name, returnType);
  func.hint =
    control & FunctionControl.DontInline ? 'dont_inline' : control & FunctionControl.Inline ? 'inline' : undefined;
  func.decorations = decorations.filter(({ kind }) => kind !== 'RelaxedPrecision');
  if (func.decorations.length < decorations.length) func.flags = Flag.Relaxed;
  source.define(id, func);
  return func;
}

function declareParameter(source: Source, func: Func): void {
  const { cursor } = source;
  const type = source.type(cursor.word());
  if (type === VOID) cursor.fail('a parameter has the type void');
  defineResult(source, cursor.word(), func.entry.addParam(type), type);
}
