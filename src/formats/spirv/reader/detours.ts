/**
 * The IR can leave only one `if` at a time, and only to its end. SPIR-V also lets the arms of a selection meet anywhere
 * before its merge block. In a function that does so, a branch out of an arm notes its target in a variable and yields.
 * The target is read once, after the innermost `if` that holds every branch to it.
 *
 *     head:  branch c, a, join            if %c { … store %next, join or merge } else { store %next, join }
 *     a:     branch d, join, merge        if %next == join { …; store %next, merge }
 *     join:  branch merge                 merge: …
 *
 * No block is copied, so invocations that ran an instruction together still do. Phis go through variables too.
 */
import { Builder, jumpTo } from '../../../ir/builder.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { Region } from '../../../ir/region.ts';
import { I32, type Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { Block } from './blocks.ts';
import type { Phis } from './phis.ts';
import type { Scopes } from './scopes.ts';

/** The branches that have left the arms of one `if`. */
interface Departures {
  readonly merge: Block | undefined;
  /** How many go to each block. */
  readonly counts: Map<Block, number>;
  /** The blocks that no other branch goes to. */
  readonly complete: Block[];
}

interface Destination {
  readonly number: Value;
  readonly phis: readonly Value[];
}

export class Detours {
  private readonly builder: Builder;
  private readonly scopes: Scopes;
  private readonly phis: Phis;
  /** How many branches go to each block that takes a detour. */
  private readonly expected: Map<Block, number>;
  private readonly destinations = new Map<Block, Destination>();
  private readonly open: Departures[] = [];
  private next: Value | undefined;

  constructor(builder: Builder, scopes: Scopes, phis: Phis, meetings: Map<Block, number>) {
    this.builder = builder;
    this.scopes = scopes;
    this.phis = phis;
    this.expected = meetings;
  }

  /** Whether the code being read stands directly in an arm. */
  get isInArm(): boolean {
    return isArm(this.scopes.current);
  }

  /** Starts on an `if`. Its merge block is never complete: it waits until nothing else does. */
  begin(merge: Block | undefined): void {
    if (merge !== undefined) this.expected.set(merge, Infinity);
    this.open.push({ merge, counts: new Map(), complete: [] });
  }

  /** A block that the present `if` holds every branch to. It is now the caller's to read. */
  takeComplete(): Block | undefined {
    const { counts, complete } = this.open[this.open.length - 1];
    const block = complete.pop();
    if (block !== undefined) counts.delete(block);
    return block;
  }

  end(): Departures {
    return this.open.pop() as Departures;
  }

  /** For a branch from here. Breaking, continuing and leaving a switch work from any depth. */
  isNeededFor(block: Block): boolean {
    return (
      this.isInArm && (block.join === undefined ? this.expected.has(block) : jumpTo(block.join) === Op.Fallthrough)
    );
  }

  /** Ends an arm with a branch to `block`. */
  depart(block: Block, values: readonly Value[]): undefined {
    const { number, phis } = this.destination(block);
    for (const [index, variable] of phis.entries()) this.builder.store(variable, values[index]);
    this.builder.store(this.target, number);
    return this.passOn(new Map([[block, 1]]));
  }

  /** Ends an arm with the branches that are still on their way. */
  passOn(branches: ReadonlyMap<Block, number>): undefined {
    const { counts, complete } = this.open[this.open.length - 1];
    for (const [block, added] of branches) {
      const count = (counts.get(block) ?? 0) + added;
      counts.set(block, count);
      if (count === this.expected.get(block)) complete.push(block);
    }
    this.builder.jump((this.scopes.current.owner as Instruction).target);
  }

  isBoundFor(block: Block): Value {
    return this.builder.emit(Op.IEq, [this.builder.load(this.target), this.destination(block).number]);
  }

  /** The values of the block's phis, once control is there. */
  arrive(block: Block): Value[] {
    return this.destination(block).phis.map((variable) => this.builder.load(variable));
  }

  /** The variable that tells where control is bound. Each arm sets it before it yields, so one serves the function. */
  private get target(): Value {
    this.next ??= new Builder(this.builder.module).atStart(this.scopes.outermost).variable('function', I32);
    return this.next;
  }

  private destination(block: Block): Destination {
    let destination = this.destinations.get(block);
    if (destination === undefined) {
      const number = this.builder.constants.i32(this.destinations.size);
      destination = { number, phis: this.phis.typesOf(block).map((type) => this.variable(type)) };
      this.destinations.set(block, destination);
    }
    return destination;
  }

  /** Outside the arms, but inside any loop, so that it carries nothing from one iteration to the next. */
  private variable(type: Type): Value {
    let region = this.scopes.current;
    while (isArm(region)) region = region.parent as Region;
    return new Builder(this.builder.module).atStart(region).variable('function', type);
  }
}

function isArm(region: Region): boolean {
  return region.owner?.op === Op.If;
}
