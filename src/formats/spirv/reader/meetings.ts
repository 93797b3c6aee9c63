/** Finds the blocks where branches meet, though they are neither merge blocks, continue targets nor cases. */
import { Value } from '../../../ir/value.ts';
import * as Spv from '../opcodes.generated.ts';
import type { Block, FunctionBody } from './blocks.ts';
import type { Source } from './source.ts';

/** Each such block, with the number of blocks that lead forward to it. Only what can be reached counts. */
export function findMeetings(source: Source, body: FunctionBody): Map<Block, number> {
  const arrivals = new Map<Block, number>();
  if (!mayHaveMeetings(body)) return arrivals;
  const graph = new Graph(source, body);
  const [entry] = body.blocks.values();
  const seen = new Set([entry]);
  const onPath = new Set([entry]);
  const path = [{ block: entry, rest: graph.successors(entry) }];
  while (path.length > 0) {
    const { block, rest } = path[path.length - 1];
    const next = rest.pop();
    if (next === undefined) {
      onPath.delete(block);
      path.pop();
    } else if (!onPath.has(next)) {
      arrivals.set(next, (arrivals.get(next) ?? 0) + 1);
      if (seen.has(next)) continue;
      seen.add(next);
      onPath.add(next);
      path.push({ block: next, rest: graph.successors(next) });
    }
  }
  return new Map([...arrivals].filter(([block, count]) => count > 1 && !block.isDeclared && !graph.cases.has(block)));
}

/** Compilers' own output has none, and is spared the search. */
function mayHaveMeetings({ blocks }: FunctionBody): boolean {
  for (const block of blocks.values())
    if (!block.isDeclared && block.branchesIn > (block.isLoopHeader ? 2 : 1)) return true;
  return false;
}

/** The edges of a function that is still unread. What is wrong with them is left for the reading to report. */
class Graph {
  /** The targets of the switches seen so far. */
  readonly cases = new Set<Block>();
  private readonly source: Source;
  private readonly body: FunctionBody;
  private localTypes: Map<number, number> | undefined;

  constructor(source: Source, body: FunctionBody) {
    this.source = source;
    this.body = body;
  }

  successors(block: Block): Block[] {
    const { cursor } = this.source;
    cursor.seek(block.terminatorAt);
    const { opcode } = cursor;
    const operands = [...cursor.words.subarray(cursor.at + 1, cursor.end)];
    if (opcode === Spv.OpBranch) return this.labelled(operands.slice(0, 1));
    if (opcode === Spv.OpBranchConditional) return this.labelled(operands.slice(1, 3));
    if (opcode !== Spv.OpSwitch) return [];
    const stride = this.isWide(operands[0]) ? 3 : 2;
    const targets = this.labelled(operands.filter((_, index) => index % stride === 1));
    for (const target of targets) this.cases.add(target);
    return targets;
  }

  private labelled(labels: readonly number[]): Block[] {
    return [...new Set(labels)].flatMap((label) => this.body.blocks.get(label) ?? []);
  }

  /** Whether a selector has 64 bits, so that each of its labels takes two words. */
  private isWide(selector: number): boolean {
    const { source } = this;
    const known = source.entity(selector);
    if (known instanceof Value) return known.type.width === 64;
    this.localTypes ??= this.findLocalTypes();
    const type = this.localTypes.get(selector);
    return type !== undefined && source.type(type).width === 64;
  }

  private findLocalTypes(): Map<number, number> {
    const { cursor } = this.source;
    const types = new Map<number, number>();
    for (cursor.seek(this.body.at); cursor.opcode !== Spv.OpFunctionEnd; cursor.advance()) {
      if (cursor.row.operands[0] !== 'type') continue;
      const type = cursor.word();
      types.set(cursor.word(), type);
    }
    return types;
  }
}
