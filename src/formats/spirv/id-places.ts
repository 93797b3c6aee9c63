/** Where the ids stand in a module's words, by the grammar alone. */
import { GLSL_STD_450, TAKES_ONLY_IDS } from './binary.ts';
import { instructions } from './grammar.ts';
import * as Spv from './opcodes.generated.ts';
import type { Cursor } from './reader/cursor.ts';
import { readOperands } from './reader/opaque.ts';

/** One instruction. */
export interface Placed {
  readonly opcode: number;
  /** Its words are those from `at` up to `end`. */
  readonly at: number;
  readonly end: number;
  /** The id that it defines, or 0. */
  readonly result: number;
  /** The offsets in the module of its ids, the result's among them. */
  readonly places: readonly number[];
}

export function placeIds(cursor: Cursor): Placed[] {
  const finder = new Finder(cursor);
  const placed: Placed[] = [];
  while (cursor.advance()) placed.push(finder.current());
  return placed;
}

class Finder {
  private readonly cursor: Cursor;
  /** The 64-bit integer types and their values: a switch on one has labels of two words. */
  private readonly wide = new Set<number>();
  private places: number[] = [];

  constructor(cursor: Cursor) {
    this.cursor = cursor;
  }

  current(): Placed {
    const { cursor, wide } = this;
    const { opcode, at, end, words, row } = cursor;
    if (opcode === Spv.OpExtInstImport) this.checkSet();
    this.places = [];
    readOperands(cursor, this.kinds(), this);
    cursor.expectEnd();
    const resultIndex = row.kinds.indexOf('result');
    const result = resultIndex < 0 ? 0 : words[at + 1 + resultIndex];
    if (opcode === Spv.OpTypeInt ? words[at + 2] === 64 : resultIndex === 1 && wide.has(words[at + 1]))
      wide.add(result);
    return { opcode, at, end, result, places: this.places };
  }

  id(): void {
    this.places.push(this.cursor.end - this.cursor.remaining - 1);
  }

  literal(): void {}

  /** The grammar gives every extended instruction only ids, which some sets belie. */
  private checkSet(): void {
    const { cursor } = this;
    cursor.skip(1);
    const set = cursor.string();
    if (set !== GLSL_STD_450 && !TAKES_ONLY_IDS.test(set))
      cursor.giveUp(`the ids of the instruction set ${JSON.stringify(set)} cannot be told from its numbers`);
    cursor.seek(cursor.at);
  }

  private kinds(): string[] {
    const { opcode, words, at, end, row } = this.cursor;
    if (opcode === Spv.OpSwitch) {
      const target = this.wide.has(words[at + 1]) ? ['word', 'word', 'id'] : ['word', 'id'];
      return ['id', 'id', ...Array.from({ length: (end - at - 3) / target.length }, () => target).flat()];
    }
    const inner = opcode === Spv.OpSpecConstantOp ? instructions().withValue(words[at + 3]) : undefined;
    return [...row.operands, ...(inner?.operands.slice(2) ?? [])].map((kind) => PLAIN_KINDS.get(kind) ?? kind);
  }
}

const PLAIN_KINDS = new Map([
  ['type', 'id'],
  ['result', 'id'],
  ['PairIdRefIdRef*', 'id*'],
]);
