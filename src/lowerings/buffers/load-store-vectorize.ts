/**
 * Joins loads, or stores, of adjacent bytes.
 *
 *     %x: f16 = load_ssbo 0, 8           %w: i32 = load_ssbo 0, 8
 *     %y: f16 = load_ssbo 0, 10          %x and %y are the lanes of (bitcast %w)
 *
 * Narrow lanes that fill aligned words become words; with `words`, nothing but 32-bit lanes is made.
 * With `boundary`, no access crosses a multiple of that many bytes. With `robust`, a read out of
 * bounds is allowed, and so is not joined to one whose offset may have wrapped back into bounds.
 */
import { Facts } from '../../analysis/facts.ts';
import { asUnsigned } from '../../analysis/integer-range.ts';
import { Builder } from '../../ir/builder.ts';
import { decorationNumber } from '../../ir/decorations.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import { I32, I64, intType, type Type, vectorOf } from '../../ir/types.ts';
import { stricterFlags, type Value } from '../../ir/value.ts';
import { constructsInnerFirst } from '../../ir/walk.ts';
import { functionPass } from '../../passes/pass.ts';
import { lowestBit } from '../access/offset.ts';
import { lanesOf } from '../access/places.ts';
import { accessBeside } from './beside.ts';
import { BUFFER_ALIGNMENT } from './byte-place.ts';
import { type Group, groupsIn, type Neighbour } from './neighbours.ts';

const MODES: readonly string[] = ['ubo', 'ssbo', 'push', 'shared', 'global', 'stack'];
const DEFAULTS = {
  modes: MODES,
  maxBytes: 16 as number,
  boundary: 0 as number,
  words: false as boolean,
  robust: true as boolean,
};
/** Of the accesses that become one. */
const MOST_MEMBERS = 16;
const MOST_LANES = 4;

export const loadStoreVectorize = functionPass(
  {
    name: 'load-store-vectorize',
    summary: 'Joins explicit loads, or stores, of adjacent bytes.',
    defaults: DEFAULTS,
    choices: { modes: MODES },
  },
  (func, { module }, options) => {
    const vectorizer = new Vectorizer(new Builder(module), options);
    let progress = false;
    for (const region of [func.body, ...constructsInnerFirst(func.body).flatMap(({ regions }) => regions)])
      if (vectorizer.run(region)) progress = true;
    return progress;
  },
);

/** Neighbours in the order of their bytes, with no gap between them. */
interface Run {
  readonly members: readonly Neighbour[];
  readonly start: number;
  readonly end: number;
  /** What the joined access moves. */
  readonly type: Type;
}

class Vectorizer {
  private readonly builder: Builder;
  private readonly options: typeof DEFAULTS;
  private readonly facts = new Facts();

  constructor(builder: Builder, options: typeof DEFAULTS) {
    this.builder = builder;
    this.options = options;
  }

  run(region: Region): boolean {
    // All are chosen before any is joined, since one access may be the term of another's offset.
    const runs = groupsIn(region, this.options.modes).flatMap((group) => this.runsIn(group));
    for (const run of runs) {
      if (run.members[0].inst.type.kind === 'void') this.joinStores(run);
      else this.joinLoads(run);
    }
    return runs.length > 0;
  }

  private runsIn(group: Group): Run[] {
    const sorted = group.members.toSorted((a, b) => a.start - b.start);
    const runs: Run[] = [];
    for (let first = 0; first < sorted.length; ) {
      const run = this.longestRun(group, sorted.slice(first, first + MOST_MEMBERS));
      if (run !== undefined) runs.push(run);
      first += run?.members.length ?? 1;
    }
    return runs;
  }

  private longestRun(group: Group, candidates: readonly Neighbour[]): Run | undefined {
    const [first] = candidates;
    const { start } = first;
    let { end } = first;
    let { scalar } = Op.typeMoved(first.inst);
    let longest: Run | undefined;
    for (let count = 2; count <= candidates.length; count++) {
      const next = candidates[count - 1];
      const other = Op.typeMoved(next.inst).scalar;
      if (next.start > end || other.width !== scalar.width || (next.start - start) % (scalar.width / 8) !== 0) break;
      end = Math.max(end, next.end);
      if (end - start > this.options.maxBytes) break;
      if (other !== scalar) scalar = intType(scalar.width);
      const type = this.acceptedType(group, first, end - start, scalar);
      if (type !== undefined) longest = { members: candidates.slice(0, count), start, end, type };
    }
    return longest;
  }

  private acceptedType(group: Group, first: Neighbour, bytes: number, scalar: Type): Type | undefined {
    const { boundary, words, robust } = this.options;
    const [modulus, remainder] = this.alignmentOf(group, first);
    const staysWithin = (span: number): boolean => {
      const known = Math.min(modulus, span);
      return (remainder % known) + bytes <= known;
    };
    if (boundary > 0 && !staysWithin(Math.min(boundary, BUFFER_ALIGNMENT))) return undefined;
    if (robust && !staysWithin(2 ** 32) && this.mayWrap(group, first, bytes)) return undefined;
    const isWords = scalar.width <= 32 && bytes % 4 === 0 && modulus >= 4 && remainder % 4 === 0;
    const lane = isWords && scalar.width < 32 ? I32 : scalar;
    const lanes = bytes / (lane.width / 8);
    return lanes > MOST_LANES || (words && lane.width !== 32) ? undefined : vectorOf(lane, lanes);
  }

  /** A power of two, and what is left when the access's offset is divided by it. */
  private alignmentOf({ term, scale }: Group, { inst, start }: Neighbour): [number, number] {
    if (term?.type === I64) return [decorationNumber(inst, 'Aligned') ?? 1, 0];
    const termAlignment = term === undefined ? 1 : lowestBit(~this.facts.bits.of(term).zeros);
    const modulus = Math.min(lowestBit(scale) * termAlignment, 2 ** 32);
    const natural = Op.typeMoved(inst).width / 8;
    return modulus < natural ? [natural, 0] : [modulus, start % modulus];
  }

  private mayWrap({ term, scale }: Group, { start }: Neighbour, bytes: number): boolean {
    if (term?.type === I64) return false;
    const highest = term === undefined ? 0 : asUnsigned(this.facts.integers.of(term), 32).high;
    return highest * (scale >>> 0) + start + bytes > 2 ** 32;
  }

  private joinLoads(run: Run): void {
    const anchor = run.members.reduce((a, b) => (a.order < b.order ? a : b));
    const builder = this.builder.replacing(anchor.inst);
    const joined = this.access(run, anchor, run.type);
    const values = run.members.map(({ inst: { type }, start }) => {
      const first = (start - run.start) / (type.width / 8);
      if (type.width === run.type.width) return this.cast(lanesOf(builder, joined, first, type.lanes), type);
      const perWord = 32 / type.width;
      const lanes = Array.from({ length: type.lanes }, (_, lane) => {
        const word = lanesOf(builder, joined, Math.floor((first + lane) / perWord), 1);
        return builder.extract(this.cast(word, vectorOf(type.scalar, perWord)), [(first + lane) % perWord]);
      });
      return this.gather(lanes);
    });
    for (const [index, { inst }] of run.members.entries()) inst.replaceWith(values[index]);
  }

  private joinStores(run: Run): void {
    const anchor = run.members.reduce((a, b) => (a.order > b.order ? a : b));
    const builder = this.builder.replacing(anchor.inst);
    const values = run.members.map(({ inst: { operands } }) => operands[operands.length - 1]);
    const { width } = values[0].type;
    const scalar = width === run.type.width ? run.type.scalar : intType(width);
    const lanes = values.flatMap((value) =>
      Array.from({ length: value.type.lanes }, (_, lane) => this.cast(lanesOf(builder, value, lane, 1), scalar)),
    );
    const perLane = run.type.width / width;
    const joined = Array.from({ length: run.type.lanes }, (_, lane) =>
      this.cast(this.gather(lanes.slice(lane * perLane, (lane + 1) * perLane)), run.type.scalar),
    );
    this.access(run, anchor, this.gather(joined));
    for (const { inst } of run.members) inst.remove();
  }

  private access({ members, start }: Run, anchor: Neighbour, moved: Type | Value): Value {
    const access = accessBeside(this.builder, anchor.inst, start - anchor.start, moved);
    access.flags = members.reduce((flags, { inst }) => stricterFlags(flags, inst.flags), access.flags);
    access.decorations = members[0].inst.decorations;
    return access;
  }

  private gather(lanes: readonly Value[]): Value {
    return lanes.length === 1 ? lanes[0] : this.builder.construct(vectorOf(lanes[0].type, lanes.length), lanes);
  }

  private cast(value: Value, type: Type): Value {
    return value.type === type ? value : this.builder.emitAs(type, Op.Bitcast, [value]);
  }
}
