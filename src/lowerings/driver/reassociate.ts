/**
 * Regroups sums and products of floats, as Apple's driver does, so that more of them is uniform or shared.
 *
 *     (x * u) * v                     becomes     (u * v) * x, where u and v are uniform
 *     (x * r) * s;  (y * r) * s       become      (r * s) * x;  (r * s) * y, with `share`
 *
 * Vulkan allows that to any driver, so only exact code is spared. Merging and folding are left to later passes.
 */
import { isExact } from '../../analysis/float-freedom.ts';
import { Uniformity } from '../../analysis/uniformity.ts';
import { Builder } from '../../ir/builder.ts';
import { type Instruction, isInstruction } from '../../ir/instruction.ts';
import type { Func } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';
import { type FloatMode, functionPass } from '../../passes/pass.ts';

export const reassociate = functionPass(
  {
    name: 'reassociate',
    summary:
      'Regroups sums and products of floats, so that uniform operands, or with `share` common pairs, come first.',
    defaults: { share: false as boolean },
  },
  (func, { module, floatMode }, { share }) => {
    const chains = chainsOf(func, floatMode);
    const pairs = share ? countPairs(chains) : undefined;
    const builder = new Builder(module);
    let progress = false;
    for (const chain of chains) {
      const order = bestOrder(chain, pairs);
      if (order === undefined || isWrittenIn(order, chain)) continue;
      rewrite(chain, order, builder);
      progress = true;
    }
    return progress;
  },
);

const MOST_TERMS = 16;
/** Pairs are looked for in chains up to these lengths, since a shared pair lives longer. */
const MOST_TO_SHARE = { withinRegion: 8, acrossRegions: 3 };

/** One op applied to several terms, through results that nothing else reads. */
interface Chain {
  readonly op: OpInfo;
  /** The last to be computed comes first. */
  readonly links: readonly Instruction[];
  readonly terms: readonly Term[];
}

interface Term {
  readonly value: Value;
  readonly isSubtracted: boolean;
  /** 0 for a constant, 1 for another uniform value, and 2 for the rest. */
  readonly rank: number;
  /** Equal for equal terms, and larger for those that are computed later. */
  readonly age: number;
}

function chainsOf(func: Func, mode: FloatMode): Chain[] {
  const uniformity = new Uniformity(func);
  const ages = new Map<Value, number>();
  const ageOf = (value: Value): number => ages.get(value) ?? ages.set(value, ages.size).size - 1;
  const termOf = (value: Value, isSubtracted: boolean): Term => {
    const rank = value.op.isConstant ? 0 : uniformity.isUniform(value) ? 1 : 2;
    return { value, isSubtracted, rank, age: 2 * ageOf(value) + Number(isSubtracted) };
  };
  const candidates = new Map<Value, OpInfo>();
  walk(func.body, (inst) => {
    ageOf(inst);
    const op = inst.op === Op.FSub ? Op.FAdd : inst.op;
    const mayRegroup = !isExact(inst.flags, mode) && !inst.has(Flag.Pinned | Flag.KeepSpecials);
    if ((op === Op.FAdd || op === Op.FMul) && mayRegroup) candidates.set(inst, op);
  });

  const chains: Chain[] = [];
  for (const [root, op] of [...candidates].reverse()) {
    if (!candidates.has(root)) continue;
    const links: Instruction[] = [];
    const terms: Term[] = [];
    const gather = (link: Instruction): void => {
      links.push(link);
      candidates.delete(link);
      for (const [index, operand] of link.operands.entries()) {
        const isSubtracted = link.op === Op.FSub && index === 1;
        const isLink = candidates.get(operand) === op && operand.hasOneUse() && operand.flags === root.flags;
        if (isLink && !isSubtracted && links.length + 1 < MOST_TERMS) gather(operand as Instruction);
        else terms.push(termOf(operand, isSubtracted));
      }
    };
    gather(root as Instruction);
    chains.push({ op, links, terms });
  }
  return chains;
}

function pairsOf({ terms }: Chain): [Term, Term][] {
  return terms.flatMap((first, index) => terms.slice(index + 1).map((second): [Term, Term] => [first, second]));
}

function keyOf({ op }: Chain, [a, b]: readonly Term[]): string {
  return `${op.name} ${Math.min(a.age, b.age)} ${Math.max(a.age, b.age)}`;
}

/** In how many chains each pair of terms is. */
function countPairs(chains: readonly Chain[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const chain of chains) {
    if (chain.terms.length > MOST_TO_SHARE.withinRegion) continue;
    for (const key of new Set(pairsOf(chain).map((pair) => keyOf(chain, pair))))
      counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
}

/** Undefined where no order is likely to gain. */
function bestOrder(chain: Chain, pairs: ReadonlyMap<string, number> | undefined): Term[] | undefined {
  const { terms, links } = chain;
  if (terms.length < 3) return undefined;
  const sorted = terms.toSorted((a, b) => a.rank - b.rank || a.age - b.age);
  const [lowest, second] = sorted;
  const [nextHighest, highest] = sorted.slice(-2);
  const isLocal = terms.every(({ value }) => !isInstruction(value) || value.region === links[0].region);
  const mayShare = terms.length <= MOST_TO_SHARE[isLocal ? 'withinRegion' : 'acrossRegions'];
  // Sorting alone leaves one operation that is not uniform, and no sharing beats that.
  const hasLoneHighest = lowest.rank === nextHighest.rank && nextHighest.rank < highest.rank;
  if (pairs === undefined || !mayShare || hasLoneHighest) return second.rank < highest.rank ? sorted : undefined;
  const first = commonestPair(chain, pairs);
  return [...first, ...sorted.filter((term) => !first.includes(term))];
}

/** Of equally common ones, the most uniform. Empty if no other chain has any. */
function commonestPair(chain: Chain, pairs: ReadonlyMap<string, number>): Term[] {
  const countOf = (pair: Term[]): number => pairs.get(keyOf(chain, pair)) ?? 0;
  const rankOf = ([a, b]: Term[]): number => Math.max(a.rank, b.rank);
  const [best] = pairsOf(chain).sort((a, b) => countOf(b) - countOf(a) || rankOf(a) - rankOf(b));
  return countOf(best) > 1 ? best : [];
}

function isWrittenIn(order: readonly Term[], chain: Chain): boolean {
  const { links, terms } = chain;
  const leansLeft = links.slice(1).every((link, index) => links[index].operands[0] === link);
  const hasSameStart = keyOf(chain, order) === keyOf(chain, terms);
  return leansLeft && hasSameStart && order.every(({ age }, index) => index < 2 || age === terms[index].age);
}

/** The root stays the same instruction, since it may be a term of another chain. */
function rewrite({ op, links: [root, ...inner] }: Chain, order: readonly Term[], builder: Builder): void {
  builder.replacing(root);
  const values = order.map(({ value, isSubtracted }) => (isSubtracted ? builder.emit(Op.FNeg, [value]) : value));
  const last = values.pop() as Value;
  root.setOp(op);
  root.setOperands([values.reduce((sofar, next) => builder.emit(op, [sofar, next])), last]);
  for (const link of inner) if (!link.isRemoved) link.remove();
}
