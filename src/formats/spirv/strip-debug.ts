/** Takes debug information out of a module that cannot be read, by the few opcodes that hold it. All else stays word for word. */
import { HEADER_WORDS, littleEndian } from './binary.ts';
import { isDebugInfo } from './debug-set.ts';
import * as Spv from './opcodes.generated.ts';
import { Cursor } from './reader/cursor.ts';
import { Section } from './writer/section.ts';

const DEBUG_OPCODES = new Set([
  Spv.OpSource,
  Spv.OpSourceContinued,
  Spv.OpSourceExtension,
  Spv.OpModuleProcessed,
  Spv.OpName,
  Spv.OpMemberName,
  Spv.OpLine,
  Spv.OpNoLine,
]);

/** Undefined if another set of instructions names some of it. */
export function withoutDebugInfo(bytes: Uint8Array): Uint8Array | undefined {
  const cursor = new Cursor(bytes);
  const { words } = cursor;
  const kept: Uint32Array[] = [];
  /** The ids of the debug sets and of their instructions; the ids that debug information names; and those that other sets do. */
  const [dropped, described, needed] = [new Set<number>(), new Set<number>(), new Set<number>()];
  while (cursor.advance()) {
    const { opcode } = cursor;
    const inst = words.subarray(cursor.at, cursor.end);
    const isExtended = opcode === Spv.OpExtInst || opcode === Spv.OpExtInstWithForwardRefsKHR;
    const isDescription = isExtended && dropped.has(inst[3]);
    if (isExtended) for (const id of inst.subarray(5)) (isDescription ? described : needed).add(id);
    if (opcode === Spv.OpSource || opcode === Spv.OpLine) described.add(inst[opcode === Spv.OpLine ? 1 : 3]);
    if (isDescription) dropped.add(inst[2]);
    else if (opcode === Spv.OpExtInstImport && cursor.word() && isDebugInfo(cursor.string())) dropped.add(inst[1]);
    else if (!DEBUG_OPCODES.has(opcode)) kept.push(inst);
  }
  if ([...needed].some((id) => dropped.has(id))) return undefined;
  const section = new Section().copy(words.subarray(0, HEADER_WORDS));
  for (const inst of kept)
    if ((inst[0] & 0xffff) !== Spv.OpString || needed.has(inst[1]) || !described.has(inst[1])) section.copy(inst);
  return littleEndian(new Uint8Array(section.contents.slice().buffer));
}
