import { HEADER_WORDS } from '../binary.ts';
import { enumerants, instructions } from '../grammar.ts';
import * as Spv from '../opcodes.generated.ts';
import type { Cursor } from './cursor.ts';

/**
 * Checks what holds of any module, whatever its instructions mean: they fill the file exactly, functions
 * end, and an entry point's function is there. This tells a module that is too new from one that is damaged.
 */
export function checkFraming(cursor: Cursor): void {
  const awaited = new Set<number>();
  let hasMemoryModel = false;
  let isInFunction = false;
  let hasPurpose = false;
  for (cursor.end = HEADER_WORDS; cursor.advance(); ) {
    const { opcode, words, at } = cursor;
    hasPurpose ||= givesPurpose(cursor);
    if (opcode === Spv.OpMemoryModel) hasMemoryModel = true;
    else if (opcode === Spv.OpEntryPoint) awaited.add(words[at + 2]);
    else if (opcode === Spv.OpFunction || opcode === Spv.OpFunctionEnd) {
      if (isInFunction === (opcode === Spv.OpFunction)) cursor.fail('OpFunction and OpFunctionEnd are not in pairs');
      isInFunction = !isInFunction;
      if (isInFunction) awaited.delete(words[at + 2]);
    }
  }
  if (!hasMemoryModel) cursor.failAt(cursor.end, 'truncated or ill-formed: there is no OpMemoryModel');
  if (!hasPurpose) cursor.failAt(cursor.end, 'truncated or ill-formed: there is no entry point');
  if (isInFunction) cursor.failAt(cursor.end, 'truncated: the file ends inside a function');
  if (awaited.size > 0) cursor.failAt(cursor.end, "truncated or ill-formed: an entry point's function is missing");
}

/** A module has an entry point, perhaps of a kind that is newer than the grammar, unless it is a library. */
function givesPurpose({ opcode, words, at }: Cursor): boolean {
  if (opcode === Spv.OpCapability) return enumerants('Capability').withValue(words[at + 1])?.name === 'Linkage';
  return instructions().withValue(opcode)?.name.includes('EntryPoint') ?? true;
}
