/**
 * Numbers a module's ids by what they stand for, so that what two variants of a shader share is the same bytes in both,
 * and a compressor finds it. With dense ids, one more instruction changes every id after it.
 *
 * A variable or specialization constant goes by its decorations, and any other global by its words, with the globals that
 * they name taken the same way. An instruction in a function goes by the opcodes from it on: variants often differ in
 * types and constants alone, and its users should not show that too. Names play no part, since a release strips them.
 */
import { mix } from '../../analysis/value-table.ts';
import { MAX_ID_BOUND } from '../../ir/limits.ts';
import { byteSwapped, MAGIC } from './binary.ts';
import { type Placed, placeIds } from './id-places.ts';
import * as Spv from './opcodes.generated.ts';
import { Cursor } from './reader/cursor.ts';

/** How many opcodes tell an instruction. More keep its id among look-alikes, and fewer keep it near a change. */
const WINDOW = 3;
/** The least number of ids to choose from. More collide less, but cost bits, and drivers keep tables of that length. */
const LEAST_RANGE = 2 ** 14;

const KNOWN_BY_DECORATIONS = new Set([
  Spv.OpVariable,
  Spv.OpSpecConstant,
  Spv.OpSpecConstantTrue,
  Spv.OpSpecConstantFalse,
]);

/** Takes what the writer gave. */
export function withCanonicalIds(bytes: Uint8Array): Uint8Array {
  const cursor = new Cursor(bytes);
  const { words } = cursor;
  const all = placeIds(cursor);
  const firstFunction = all.findIndex(({ opcode }) => opcode === Spv.OpFunction);
  const globals = firstFunction < 0 ? all : all.slice(0, firstFunction);
  const hashes = new Int32Array(words[3]);
  hashGlobals(globals, words, hashes);
  hashCode(all.slice(globals.length), words, hashes);

  const ids = assignIds(all, hashes);
  for (const { places } of all) for (const place of places) words[place] = ids[words[place]];
  words[3] = 1 + ids.reduce((highest, id) => Math.max(highest, id));
  const output = new Uint8Array(words.buffer);
  return output[0] === (MAGIC & 0xff) ? output : byteSwapped(output);
}

/** Decorations come first, and are summed up in the hash of their target until that is declared. */
function hashGlobals(globals: readonly Placed[], words: Uint32Array, hashes: Int32Array): void {
  for (const global of globals) {
    const { opcode, at, result } = global;
    if (opcode === Spv.OpDecorate) hashes[words[at + 1]] = hashOfWords(global, words, hashes);
    else if (result !== 0 && (hashes[result] === 0 || !KNOWN_BY_DECORATIONS.has(opcode)))
      hashes[result] = hashOfWords(global, words, hashes);
  }
}

function hashOfWords({ opcode, at, end, places }: Placed, words: Uint32Array, hashes: Int32Array): number {
  let hash = mix(1, opcode);
  for (let place = at + 1, next = 0; place < end; place++) {
    const isId = places[next] === place;
    if (isId) next++;
    hash = mix(hash, isId ? hashes[words[place]] : words[place]);
  }
  return hash;
}

function hashCode(code: readonly Placed[], words: Uint32Array, hashes: Int32Array): void {
  const kinds = code.map(({ opcode, at }) => (opcode === Spv.OpExtInst ? mix(opcode, words[at + 4]) : opcode));
  for (const [index, { result }] of code.entries())
    if (result !== 0) hashes[result] = kinds.slice(index, index + WINDOW).reduce((hash, kind) => mix(hash, kind), 1);
}

/** Gives the new id for each old one. Those with one hash follow each other, which is cheap to encode. */
function assignIds(all: readonly Placed[], hashes: Int32Array): Uint32Array {
  let range = LEAST_RANGE;
  while (range < 1.5 * hashes.length) range *= 2;
  range = Math.min(range, MAX_ID_BOUND - 1);
  const ids = new Uint32Array(hashes.length);
  const isTaken = new Uint8Array(range);
  const lastSlots = new Map<number, number>();
  for (const { result } of all) {
    if (result === 0) continue;
    const hash = hashes[result];
    let slot = isTaken.indexOf(0, lastSlots.get(hash) ?? (mix(hash, 1) >>> 0) % range);
    if (slot < 0) slot = isTaken.indexOf(0);
    lastSlots.set(hash, slot);
    isTaken[slot] = 1;
    ids[result] = slot + 1;
  }
  return ids;
}
