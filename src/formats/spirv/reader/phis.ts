import type { Join } from '../../../ir/join.ts';
import { type Type, VOID } from '../../../ir/types.ts';
import { hasVariablePointers } from '../../../ir/validate-instruction.ts';
import { Flag, type Value } from '../../../ir/value.ts';
import type { Block } from './blocks.ts';
import { annotate } from './results.ts';
import type { Scopes } from './scopes.ts';
import type { Source } from './source.ts';

/** Reads `OpPhi`s: as the params of a join, and as the operands of the jumps that lead to it. */
export class Phis {
  private readonly source: Source;
  private readonly scopes: Scopes;

  constructor(source: Source, scopes: Scopes) {
    this.source = source;
    this.scopes = scopes;
  }

  /** Gives `join` a param for each phi, unless it has one, with the phi's name and precision. */
  addParams(block: Block, join: Join): void {
    const { source } = this;
    for (const [index, at] of block.phis.entries()) {
      const type = this.typeAt(at);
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
    for (const [index, at] of block.phis.entries()) {
      cursor.seek(at);
      const type = source.type(cursor.word());
      source.defineValue(cursor.word(), values[index], type);
    }
  }

  valuesOnEdge(from: Block, to: Block): Value[] {
    if (to.phis.length === 0) return [];
    const { source } = this;
    const { cursor } = source;
    to.phiSources ??= this.sourcesOf(to);
    const ids = to.phiSources.get(from.label);
    return to.phis.map((at, index) => {
      cursor.seek(at);
      const value = this.scopes.operand(ids?.[index] ?? cursor.fail(`a phi has no value for block ${from.label}`));
      if (value.type !== source.type(cursor.word()).signless) cursor.fail("a phi's operand has the wrong type");
      return value;
    });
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

  private sourcesOf(block: Block): Map<number, number[]> {
    const { cursor } = this.source;
    const sources = new Map<number, number[]>();
    for (const [index, at] of block.phis.entries()) {
      cursor.seek(at);
      cursor.word();
      cursor.word();
      while (cursor.hasMore) {
        const id = cursor.word();
        const label = cursor.word();
        const ids = sources.get(label) ?? [];
        ids[index] = id;
        sources.set(label, ids);
      }
    }
    return sources;
  }
}
