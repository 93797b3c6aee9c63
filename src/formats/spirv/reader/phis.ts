import { NONE } from '../../../ir/decorations.ts';
import type { Join } from '../../../ir/join.ts';
import { type Type, VOID } from '../../../ir/types.ts';
import { hasVariablePointers } from '../../../ir/validate-instruction.ts';
import { Flag, type Value } from '../../../ir/value.ts';
import type { Block } from './blocks.ts';
import { annotate } from './results.ts';
import type { Scopes } from './scopes.ts';
import type { Source } from './source.ts';

/** With more predecessors than this, searching each phi for each of them would be slow. */
const MOST_SEARCHED = 8;

/** Reads `OpPhi`s: as the params of a join, and as the operands of the jumps that lead to it. */
export class Phis {
  private readonly source: Source;
  private readonly scopes: Scopes;
  /** For each phi with many predecessors, by its offset: the id that it takes from each, by label. */
  private readonly wide = new Map<number, Map<number, number>>();

  constructor(source: Source, scopes: Scopes) {
    this.source = source;
    this.scopes = scopes;
  }

  /** Gives `join` a param for each phi, unless it has one, with the phi's name and precision. */
  addParams(block: Block, join: Join): void {
    const { source } = this;
    for (let index = 0; index < block.phis.length; index++) {
      const type = this.typeAt(block.phis[index]);
      const param = join.params[index] ?? join.addParam(type);
      annotate(source, source.cursor.word(), param);
      param.flags &= Flag.Relaxed;
    }
  }

  typesOf(block: Block): Type[] {
    return block.phis.map((at) => this.typeAt(at).signless);
  }

  /** Makes each phi's id stand for a value: a param, or the only source of a block with one predecessor. */
  bind(block: Block, values: readonly Value[]): void {
    const { source } = this;
    const { cursor } = source;
    for (let index = 0; index < block.phis.length; index++) {
      cursor.seek(block.phis[index]);
      const type = source.type(cursor.word());
      source.defineValue(cursor.word(), values[index], type);
    }
  }

  valuesOnEdge(from: Block, to: Block): readonly Value[] {
    return to.phis.length === 0 ? NONE : to.phis.map((at) => this.valueFrom(from, at));
  }

  private valueFrom({ label }: Block, at: number): Value {
    const { source } = this;
    const { cursor } = source;
    cursor.seek(at);
    const type = cursor.word();
    cursor.skip(1);
    const id = cursor.remaining > 2 * MOST_SEARCHED ? this.sources().get(label) : this.search(label);
    const value = this.scopes.operand(id ?? cursor.fail(`a phi has no value for block ${label}`));
    if (value.type !== source.type(type).signless) cursor.fail("a phi's operand has the wrong type");
    return value;
  }

  /** The id that the phi at the cursor takes from a block. */
  private search(label: number): number | undefined {
    const { cursor } = this.source;
    let found: number | undefined;
    while (cursor.hasMore) {
      const id = cursor.word();
      if (cursor.word() === label) found = id;
    }
    return found;
  }

  /** Those from every block. */
  private sources(): Map<number, number> {
    const { cursor } = this.source;
    let sources = this.wide.get(cursor.at);
    if (sources !== undefined) return sources;
    sources = new Map();
    this.wide.set(cursor.at, sources);
    while (cursor.hasMore) {
      const id = cursor.word();
      sources.set(cursor.word(), id);
    }
    return sources;
  }

  private typeAt(at: number): Type {
    const { source } = this;
    source.cursor.seek(at);
    const type = source.type(source.cursor.word());
    if (type === VOID) source.cursor.fail('a phi has the type void');
    if (type.kind === 'pointer' && type.mode !== 'global' && !hasVariablePointers(source.module))
      source.cursor.fail('a phi of logical pointers needs the capability VariablePointers');
    return type;
  }
}
