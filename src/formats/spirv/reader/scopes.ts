import { Cloner } from '../../../ir/clone.ts';
import { type Instruction, isInstruction, regionOf } from '../../../ir/instruction.ts';
import { isParam, type Join } from '../../../ir/join.ts';
import * as Op from '../../../ir/ops/index.ts';
import { isReadOnly } from '../../../ir/pointers.ts';
import type { Region } from '../../../ir/region.ts';
import { isMergeable } from '../../../ir/types.ts';
import { Flag, type Value } from '../../../ir/value.ts';
import type { Source } from './source.ts';

/**
 * Turns dominance into lexical scope. SPIR-V may use a value after the construct that defines it,
 * wherever every way out passes the definition. Such a value is carried out as a result, or made
 * again at its use if it is a pointer or a handle.
 */
export class Scopes {
  /** The innermost region being read. */
  current: Region;
  private readonly source: Source;
  /** The regions being read, outermost first. */
  private readonly stack: Region[] = [];
  /** Where each region of this function stands, or stood, in the stack. */
  private readonly depths = new Map<Region, number>();
  private readonly carried = new Map<Join, Map<Value, Value>>();
  /** Jumps that can never run, and are there only because a region has to end. */
  readonly fillers = new Set<Instruction>();
  /** With detours, the tree has paths that never run, and a definition need not lie on those. */
  private readonly hasFalsePaths: boolean;

  constructor(source: Source, hasFalsePaths: boolean) {
    this.source = source;
    this.hasFalsePaths = hasFalsePaths;
    this.current = source.module.globals;
  }

  /** How many regions are being read, the function's body among them. */
  get depth(): number {
    return this.stack.length;
  }

  get outermost(): Region {
    return this.stack[0];
  }

  enter(region: Region): void {
    this.current = region;
    this.depths.set(region, this.stack.push(region) - 1);
    this.source.builder.atEnd(region);
  }

  leave(): void {
    this.current = this.stack.pop()?.parent ?? this.source.module.globals;
    this.source.builder.atEnd(this.current);
  }

  /** The value of an id at the end of the current region. */
  operand(id: number): Value {
    const value = this.source.value(id);
    return value.op.isConstant || (value as Instruction).region === this.current ? value : this.visible(value);
  }

  private visible(value: Value): Value {
    if (value.op.isConstant) return value;
    const home = regionOf(value) as Region;
    if (home === this.source.module.globals || this.stack[this.depthOf(home)] === home) return value;
    if (!isMergeable(value.type) && isInstruction(value) && canRecreate(value)) return this.recreate(value);
    return this.seenFrom(this.current, value);
  }

  private recreate(inst: Instruction): Value {
    const cloner = new Cloner();
    for (const operand of inst.operands) cloner.values.set(operand, this.visible(operand));
    return this.source.builder.insert(cloner.instruction(inst));
  }

  private seenFrom(place: Region, value: Value): Value {
    const origin = regionOf(value) as Region;
    const depth = Math.min(this.depthOf(origin), this.depthOf(place));
    let home = this.around(origin, depth);
    let sibling = this.around(place, depth);
    if (sibling === origin) return value;
    if (home === place) return this.carry(value, (this.around(origin, depth + 1).owner as Instruction).target);
    while (home.parent !== sibling.parent) {
      home = home.parent as Region;
      sibling = sibling.parent as Region;
    }
    const construct = home.owner as Instruction;
    if (sibling.owner !== construct) return this.carry(value, construct.target);
    if (construct.op !== Op.Loop || sibling !== construct.regions[1]) return this.undominated(value);
    return isParam(value) && value.join === home.join ? value : this.carry(value, sibling.join as Join);
  }

  /** Only a region of another function has none. */
  private depthOf(region: Region): number {
    return this.depths.get(region) ?? this.refuse();
  }

  /** The region at `depth` that is, or holds, `inner`. */
  private around(inner: Region, depth: number): Region {
    let region = inner;
    for (let level = this.depthOf(inner); level > depth; level--) region = region.parent as Region;
    return region;
  }

  private carry(value: Value, join: Join): Value {
    let known = this.carried.get(join);
    if (known === undefined) {
      known = new Map();
      this.carried.set(join, known);
    }
    let param = known.get(value);
    if (param !== undefined) return param;
    for (const jump of join.jumps) {
      if (this.fillers.has(jump)) jump.appendOperand(this.source.module.constants.undef(value.type));
      // Ids follow the order of reading, so an older jump lies before the definition.
      else
        jump.appendOperand(
          jump.id < value.id ? this.undominated(value) : this.seenFrom(jump.host.region as Region, value),
        );
    }
    param = join.addParam(value.type);
    param.flags = value.flags & Flag.Relaxed;
    if (this.source.storageOnly?.has(value.type)) param.flags |= Flag.Pinned;
    known.set(value, param);
    return param;
  }

  private undominated(value: Value): Value {
    return this.hasFalsePaths ? this.source.module.constants.undef(value.type) : this.refuse();
  }

  private refuse(): never {
    const { cursor } = this.source;
    return cursor.fail(`${cursor.row.name} uses a value whose definition does not dominate it`);
  }
}

function canRecreate(inst: Instruction): boolean {
  if (inst.op === Op.Load) return isReadOnly(inst.operands[0]);
  return [Op.Access, Op.SampledImage, Op.ImageOf, Op.TexelPointer, Op.OpaquePure].includes(inst.op);
}
