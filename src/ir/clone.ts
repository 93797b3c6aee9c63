import { addEdge, joinAt } from './builder.ts';
import { NONE } from './decorations.ts';
import { Instruction } from './instruction.ts';
import { Join } from './join.ts';
import * as Op from './ops/index.ts';
import { Region } from './region.ts';
import type { Value } from './value.ts';

/**
 * Copies code. An operand or a jump's target that has been copied, or mapped beforehand, is
 * replaced; any other is shared with the original.
 */
export class Cloner {
  readonly values = new Map<Value, Value>();
  readonly joins = new Map<Join, Join>();

  valueFor(original: Value): Value {
    return original.op.isConstant ? original : (this.values.get(original) ?? original);
  }

  operandsFor(original: Instruction): readonly Value[] {
    return original.operands.length === 0 ? NONE : original.operands.map(this.valueFor, this);
  }

  /** Copies `from` and what follows it, up to but without `until`, to before `next` or to the end of `destination`. */
  range(from: Instruction | undefined, until: Instruction | undefined, destination: Region, next?: Instruction): void {
    for (let inst = from; inst !== undefined && inst !== until; inst = inst.next) {
      destination.insert(this.instruction(inst), next);
    }
  }

  /** A copy, with all that it holds, that is in no region yet. */
  instruction(original: Instruction): Instruction {
    const copy = new Instruction(original.op, original.type, this.operandsFor(original), original.literals);
    copy.flags = original.flags;
    copy.name = original.name;
    copy.payload = original.payload;
    copy.decorations = original.decorations;
    copy.location = original.location;
    if (original.hasUses()) this.values.set(original, copy);
    if (original.op.isJump) copy.setTarget(this.joinFor(original.target));
    if (original.op.isConstruct) this.fillConstruct(original, copy);
    else if (original.op === Op.RepeatIf) this.copyEdges(original, copy);
    return copy;
  }

  /** Gives the empty join `copy` the params of `original`, and maps one to the other. */
  copyJoin(original: Join, copy: Join): void {
    this.joins.set(original, copy);
    for (const param of original.params) {
      const twin = copy.addParam(param.type);
      twin.flags = param.flags;
      twin.name = param.name;
      this.values.set(param, twin);
    }
  }

  private joinFor(original: Join): Join {
    return this.joins.get(original) ?? original;
  }

  private fillConstruct(original: Instruction, copy: Instruction): void {
    copy.join = new Join(copy, undefined);
    this.copyJoin(original.target, copy.join);
    copy.regions = original.regions.map((region) => {
      const twin = new Region(copy);
      twin.labels = region.labels;
      twin.isDefault = region.isDefault;
      if (region.join !== undefined) this.copyJoin(region.join, joinAt(twin));
      return twin;
    });
    this.copyEdges(original, copy);
    for (const [index, region] of original.regions.entries()) this.range(region.first, undefined, copy.regions[index]);
  }

  private copyEdges(original: Instruction, copy: Instruction): void {
    for (const edge of original.edges) addEdge(copy, edge.op, this.joinFor(edge.target), this.operandsFor(edge));
  }
}
