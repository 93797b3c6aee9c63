/**
 * Numbers a module's ids by what they stand for, so that what two variants of a shader share is the same bytes in both,
 * and a compressor finds it. With dense ids, one more instruction changes every id after it.
 *
 * A variable or specialization constant goes by its decorations, and any other global by its words, with the globals that
 * they name taken the same way. An instruction goes by its opcode and the next, those around its block's label, and the
 * signature of its function. So a change moves few ids, and a change of types or constants in the code moves none.
 * Names play no part, since a release strips them.
 */
import { mix } from '../../analysis/value-table.ts';
import { MAX_ID_BOUND } from '../../ir/limits.ts';
import { byteSwapped, MAGIC } from './binary.ts';
import { type Placed, placeIds } from './id-places.ts';
import * as Spv from './opcodes.generated.ts';
import { Cursor } from './reader/cursor.ts';

/** How many opcodes on each side of its label tell a block. More keep its ids among look-alikes, and fewer keep them near a change. */
const REACH = 2;
/** So many ids with one hash follow each other, which is cheap to encode. Longer runs would collide more. */
const RUN = 128;
/** The least number of ids to choose from. More collide less, but drivers keep tables of that length. */
const LEAST_RANGE = 24_000;
/** Globals are few and often named, so their first choice is among the ids of fewer bits. */
const GLOBAL_RANGE = 4096;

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

  const ids = assignIds(all, globals.length, hashes);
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
  let [func, block] = [0, 0];
  for (const [index, inst] of code.entries()) {
    if (inst.opcode === Spv.OpFunction) block = func = hashOfWords(inst, words, hashes);
    if (inst.opcode === Spv.OpLabel)
      block = kinds.slice(Math.max(index - REACH, 0), index + REACH + 1).reduce((hash, kind) => mix(hash, kind), func);
    if (inst.result !== 0) hashes[inst.result] = mix(mix(block, kinds[index]), kinds[index + 1]);
  }
}

/** Gives the new id for each old one. Of those with one hash, each is told by how many came before it. */
function assignIds(all: readonly Placed[], globalCount: number, hashes: Int32Array): Uint32Array {
  let range = LEAST_RANGE;
  while (range < 2 * hashes.length) range *= 2;
  range = Math.min(range, MAX_ID_BOUND - 1);
  const ids = new Uint32Array(hashes.length);
  const isTaken = new Uint8Array(range);
  const counts = new Map<number, number>();
  for (const [index, { result }] of all.entries()) {
    if (result === 0) continue;
    const hash = hashes[result];
    const count = counts.get(hash) ?? 0;
    counts.set(hash, count + 1);
    const start = mix(mix(hash, 1), Math.floor(count / RUN)) >>> 0;
    let slot = (start + (count % RUN)) % (index < globalCount ? GLOBAL_RANGE : range);
    // The next free id would be another's first choice, and so on down its run.
    if (isTaken[slot]) slot = isTaken.indexOf(0, (mix(mix(hash, 2), count) >>> 0) % range);
    if (slot < 0) slot = isTaken.indexOf(0);
    isTaken[slot] = 1;
    ids[result] = slot + 1;
  }
  return ids;
}
