import { decoration } from '../../../ir/decorations.ts';
import type { Join } from '../../../ir/join.ts';
import { isImported, isLinked } from '../../../ir/linkage.ts';
import { Func } from '../../../ir/module.ts';
import { type Type, VOID } from '../../../ir/types.ts';
import { Flag } from '../../../ir/value.ts';
import { FunctionControl } from '../binary.ts';
import * as Spv from '../opcodes.generated.ts';
import type { Cursor } from './cursor.ts';
import { defineResult } from './results.ts';
import type { Source } from './source.ts';

/** Where the parts of one basic block lie in the input. */
export class Block {
  readonly label: number;
  /** Of its `OpLabel`. */
  readonly at: number;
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

  constructor(label: number, at: number) {
    this.label = label;
    this.at = at;
  }

  noteBranch(): void {
    this.branchesIn++;
  }

  noteDeclared(): void {
    this.isDeclared = true;
  }
}

export interface FunctionBody {
  readonly func: Func;
  readonly at: number;
  /** By label, the entry block first. */
  readonly blocks: Map<number, Block>;
}

const TERMINATORS = [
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
];

/** What matters within a block before it is read. */
const LANDMARKS = new Set([
  Spv.OpPhi,
  Spv.OpSelectionMerge,
  Spv.OpLoopMerge,
  Spv.OpLabel,
  Spv.OpFunctionEnd,
  ...TERMINATORS,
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
  const declared = [source.type(cursor.word())];
  const func = declare(source, declared[0]);
  const blocks = new Map<number, Block>();
  for (;;) {
    if (!cursor.advance()) refuseTruncated(cursor);
    const { opcode } = cursor;
    if (opcode === Spv.OpLabel) {
      const block = new Block(cursor.word(), cursor.at);
      if (blocks.has(block.label)) cursor.fail(`id ${block.label} is defined twice`);
      blocks.set(block.label, block);
      scanBlock(cursor, block);
    } else if (opcode === Spv.OpFunctionParameter && blocks.size === 0) declared.push(declareParameter(source, func));
    else if (opcode === Spv.OpFunctionEnd) break;
    else if (!ANYWHERE.has(opcode)) cursor.fail(`${cursor.row.name} stands outside any block`);
  }
  if (blocks.size === 0 && !isImported(func)) cursor.failAt(at, 'a function has no body, and is not imported');
  if (blocks.size > 0 && isImported(func)) cursor.failAt(at, 'an imported function has a body');
  if (isLinked(func)) keepSigns(func, declared);
  for (const block of blocks.values()) noteTargets(cursor.words, block, blocks);
  return { func, at, blocks };
}

/** Goes from a block's label to its terminator. */
function scanBlock(cursor: Cursor, block: Block): void {
  while (block.terminatorAt === 0) {
    if (!cursor.advanceTo(LANDMARKS)) refuseTruncated(cursor);
    const { opcode, at } = cursor;
    if (opcode === Spv.OpPhi) block.phis.push(at);
    else if (opcode === Spv.OpSelectionMerge || opcode === Spv.OpLoopMerge) {
      block.mergeAt = at;
      block.isLoopHeader = opcode === Spv.OpLoopMerge;
      cursor.skip(block.isLoopHeader ? 2 : 1);
    } else if (opcode === Spv.OpLabel || opcode === Spv.OpFunctionEnd) refuseUnended(cursor, block);
    else block.terminatorAt = at;
  }
}

/** Tells the blocks that this one names of their part. A label of no block is left for the reading to report. */
function noteTargets(words: Uint32Array, block: Block, blocks: ReadonlyMap<number, Block>): void {
  const { mergeAt, terminatorAt } = block;
  const opcode = words[terminatorAt] & 0xffff;
  if (opcode === Spv.OpBranch) blocks.get(words[terminatorAt + 1])?.noteBranch();
  else if (opcode === Spv.OpBranchConditional) {
    blocks.get(words[terminatorAt + 2])?.noteBranch();
    blocks.get(words[terminatorAt + 3])?.noteBranch();
  }
  if (mergeAt !== 0) blocks.get(words[mergeAt + 1])?.noteDeclared();
  // A loop that is its own continue target may still be entered from several blocks.
  if (block.isLoopHeader && words[mergeAt + 2] !== block.label) blocks.get(words[mergeAt + 2])?.noteDeclared();
}

function refuseTruncated(cursor: Cursor): never {
  return cursor.failAt(cursor.words.length, 'truncated: the file ends inside a function');
}

/** The block's last instruction may be a terminator that is newer than the grammar: then asking for its row gives up. */
function refuseUnended(cursor: Cursor, block: Block): never {
  const { at: end } = cursor;
  for (cursor.seek(block.at); cursor.end < end; ) cursor.advance();
  return cursor.fail(`block ${block.label} has no terminator: it ends in ${cursor.row.name}`);
}

function keepSigns(func: Func, signature: readonly Type[]): void {
  const positions = signature.flatMap(({ signed }, position) => (signed ? [position] : []));
  if (positions.length > 0) func.decorations = [...func.decorations, decoration('Signed', ...positions)];
}

function declare(source: Source, returnType: Type): Func {
  const { cursor } = source;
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

function declareParameter(source: Source, func: Func): Type {
  const { cursor } = source;
  const type = source.type(cursor.word());
  if (type === VOID) cursor.fail('a parameter has the type void');
  defineResult(source, cursor.word(), func.entry.addParam(type), type);
  return type;
}
