/** Facts that flow forward from operands to results, computed on demand and once for each value. */
import { type Constant, isConstant } from '../ir/constants.ts';
import type { Instruction } from '../ir/instruction.ts';
import { isParam } from '../ir/join.ts';
import * as Op from '../ir/ops/index.ts';
import type { OpInfo } from '../ir/ops/op.ts';
import type { Type } from '../ir/types.ts';
import { Flag, type Value } from '../ir/value.ts';

/** Gives a result's fact from those of the instruction's operands. */
export type Transfer<Fact> = (operands: readonly Fact[], inst: Instruction) => Fact;

/** A kind of fact. The fact of a vector holds for each of its lanes. */
export interface Domain<Fact> {
  covers(type: Type): boolean;
  /** What holds for any value of a type, covered or not. */
  unknown(type: Type): Fact;
  ofScalar(constant: Constant): Fact;
  /** What holds for a value that is one of two. */
  either(a: Fact, b: Fact): Fact;
  readonly transfers: ReadonlyMap<OpInfo, Transfer<Fact>>;
}

/** The ops each of whose lanes is a lane of an operand. */
const MOVES = new Set<OpInfo>([Op.Construct, Op.Extract, Op.Insert, Op.Shuffle, Op.Select]);

/** Stays true while the IR is rewritten, as long as each value keeps its meaning. */
export class ValueAnalysis<Fact> {
  private readonly domain: Domain<Fact>;
  private readonly known = new Map<Value, Fact>();

  constructor(domain: Domain<Fact>) {
    this.domain = domain;
  }

  of(value: Value): Fact {
    return this.atHand(value) ?? this.derive(value);
  }

  /** The fact, unless it has yet to be derived from those of other values. */
  private atHand(value: Value): Fact | undefined {
    const { domain } = this;
    if (!domain.covers(value.type)) return domain.unknown(value.type);
    if (isConstant(value)) {
      if (value.op !== Op.Constant) return domain.unknown(value.type);
      return value.type.isScalar ? domain.ofScalar(value) : value.parts.map(this.of, this).reduce(domain.either);
    }
    return this.isDerivable(value) ? this.known.get(value) : domain.unknown(value.type);
  }

  private isDerivable(value: Value): boolean {
    // Only the results of constructs: a loop's own params would make cycles.
    if (isParam(value)) return value.join.region === undefined && value.join.jumps.length > 0;
    if (value.op === Op.Shuffle && (value as Instruction).literals.includes(Op.UNDEFINED_LANE)) return false;
    return !value.has(Flag.Pinned) && (MOVES.has(value.op) || this.domain.transfers.has(value.op));
  }

  private derive(wanted: Value): Fact {
    const pending = [wanted];
    while (pending.length > 0) {
      const value = pending[pending.length - 1];
      const sources = this.known.has(value) ? [] : sourcesOf(value);
      const facts = sources.map(this.atHand, this);
      if (facts.includes(undefined)) {
        for (let i = 0; i < sources.length; i++) if (facts[i] === undefined) pending.push(sources[i]);
        continue;
      }
      pending.pop();
      if (sources.length > 0) this.known.set(value, this.combine(value, facts as Fact[]));
    }
    return this.known.get(wanted) as Fact;
  }

  private combine(value: Value, facts: readonly Fact[]): Fact {
    const transfer = this.domain.transfers.get(value.op);
    if (transfer !== undefined) return transfer(facts, value as Instruction);
    const isFromAggregate = value.op === Op.Extract && !this.domain.covers((value as Instruction).operands[0].type);
    return isFromAggregate ? this.domain.unknown(value.type) : facts.reduce(this.domain.either);
  }
}

function sourcesOf(value: Value): readonly Value[] {
  if (isParam(value)) return value.join.jumps.map((jump) => jump.operands[value.index]);
  const { operands } = value as Instruction;
  return value.op === Op.Select ? operands.slice(1) : operands;
}
