/** Facts that flow forward from operands to results, worked out on demand from the few steps before a value. */
import type { Constant } from '../ir/constants.ts';
import { NONE } from '../ir/decorations.ts';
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

/** A fact rarely survives more steps than these, and a question must cost little. */
const MOST_DEPTH = 4;
const MOST_VISITS = 8;

/** Stays true while the IR is rewritten, as long as each value keeps its meaning. */
export class ValueAnalysis<Fact> {
  private readonly domain: Domain<Fact>;
  private readonly answers = new Map<Value, Fact>();
  private visitsLeft = 0;

  constructor(domain: Domain<Fact>) {
    this.domain = domain;
  }

  of(value: Value): Fact {
    let fact = this.answers.get(value);
    if (fact === undefined) {
      this.visitsLeft = MOST_VISITS;
      fact = this.derive(value, MOST_DEPTH);
      this.answers.set(value, fact);
    }
    return fact;
  }

  /** Reads no earlier answer, so that none depends on what was asked before. */
  private derive(value: Value, depth: number): Fact {
    const { domain } = this;
    if (!domain.covers(value.type)) return domain.unknown(value.type);
    if (value.op === Op.Constant) {
      const constant = value as Constant;
      return value.type.isScalar ? domain.ofScalar(constant) : this.oneOf(constant.parts, depth);
    }
    if (depth === 0 || this.visitsLeft-- <= 0 || value.has(Flag.Pinned)) return domain.unknown(value.type);
    const transfer = domain.transfers.get(value.op);
    if (transfer !== undefined) {
      const inst = value as Instruction;
      return transfer(
        inst.operands.map((operand) => this.derive(operand, depth - 1)),
        inst,
      );
    }
    const sources = sourcesOf(value);
    return sources.length === 0 ? domain.unknown(value.type) : this.oneOf(sources, depth - 1);
  }

  private oneOf(values: readonly Value[], depth: number): Fact {
    let fact = this.derive(values[0], depth);
    for (let i = 1; i < values.length; i++) {
      if (values[i] !== values[i - 1]) fact = this.domain.either(fact, this.derive(values[i], depth));
    }
    return fact;
  }
}

/** The values among whose lanes each of its lanes is found, if it only moves them. */
function sourcesOf(value: Value): readonly Value[] {
  if (isParam(value)) {
    const { jumps } = value.join;
    return jumps.length > MOST_VISITS ? NONE : jumps.map((jump) => jump.operands[value.index]);
  }
  const { op, operands, literals } = value as Instruction;
  if (op === Op.Select) return operands.slice(1);
  if (op === Op.Shuffle) return literals.includes(Op.UNDEFINED_LANE) ? NONE : operands;
  if (op === Op.Extract) return operands[0].type.kind === 'vector' ? operands : NONE;
  return op === Op.Construct || op === Op.Insert ? operands : NONE;
}
