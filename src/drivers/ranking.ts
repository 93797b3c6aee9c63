/** Which of two compilations of a shader is the better, by whatever metrics the driver has. */
import { OCCUPANCY } from '../stats/metrics.ts';
import type { Metrics } from '../targets/target.ts';

const SPILLS = /spill/;
const SCRATCH = /scratch|local-memory|stack-size/;
const CYCLES = /cycles|cycle-count|latency/;
const INSTRUCTIONS = /^instructions$|^instruction-count$/;
const SIZE = /^bytes$|^(binary|code)-size$/;
const LOOPS = /^loops$/;

const CYCLES_SHARE = 0.75;
/** Sums of logarithms differ by this much only through rounding. */
const ROUNDING = 1e-9;

/** Lower is better in each. Those that are ratios are logarithms, so that GPUs weigh alike when theirs are added. */
interface Costs {
  readonly crowding: number;
  readonly spills: number;
  readonly scratch: number;
  /** Cycles are one wave's, alone, while instructions take turns with other waves'. So where there are both, both count. */
  readonly work: number;
  /** A count of instructions does not show how often they run, so it is no gain to keep a loop. */
  readonly loops: number;
}

const PRECEDENCE = ['crowding', 'spills', 'scratch', 'work'] as const;
const NEVER_WORSE = ['crowding', 'spills', 'scratch', 'work', 'loops'] as const;

/** Whether there is anything to tell more work from less by. */
export function canRank(metrics: Metrics): boolean {
  return figureOf(metrics, CYCLES, INSTRUCTIONS, SIZE) !== undefined;
}

export function isNoWorse(metrics: Metrics, than: Metrics): boolean {
  const [own, other] = [costsOf(metrics), costsOf(than)];
  return NEVER_WORSE.every((cost) => own[cost] <= other[cost] + ROUNDING);
}

/** Negative if `a` is the better. Each has the metrics of the same drivers and entry points. */
export function compare(a: readonly Metrics[], b: readonly Metrics[]): number {
  return gapsBetween(a, b).find((gap) => Math.abs(gap) > ROUNDING) ?? 0;
}

export function isBetterInAnyWay(a: readonly Metrics[], b: readonly Metrics[]): boolean {
  return gapsBetween(a, b).some((gap) => gap < -ROUNDING);
}

function gapsBetween(a: readonly Metrics[], b: readonly Metrics[]): number[] {
  const [own, other] = [a.map(costsOf), b.map(costsOf)];
  return PRECEDENCE.map((cost) => own.reduce((gap, costs, index) => gap + costs[cost] - other[index][cost], 0));
}

/** The metrics that a choice goes by. */
export function decidingMetrics(metrics: Metrics): string[] {
  return [OCCUPANCY, SPILLS, SCRATCH, CYCLES, INSTRUCTIONS, LOOPS].flatMap((kind) => nameOf(metrics, kind) ?? []);
}

function costsOf(metrics: Metrics): Costs {
  const logarithm = (...kinds: RegExp[]): number => Math.log(Math.max(figureOf(metrics, ...kinds) ?? 1, 1));
  const spills = Object.entries(metrics).filter(([name]) => SPILLS.test(name));
  return {
    crowding: -logarithm(OCCUPANCY),
    spills: spills.reduce((sum, [, count]) => sum + count, 0),
    scratch: figureOf(metrics, SCRATCH) ?? 0,
    work:
      CYCLES_SHARE * logarithm(CYCLES, INSTRUCTIONS, SIZE) + (1 - CYCLES_SHARE) * logarithm(INSTRUCTIONS, CYCLES, SIZE),
    loops: figureOf(metrics, CYCLES) === undefined ? (figureOf(metrics, LOOPS) ?? 0) : 0,
  };
}

/** Of the first kind that the driver has. */
function figureOf(metrics: Metrics, ...kinds: RegExp[]): number | undefined {
  const name = kinds.map((kind) => nameOf(metrics, kind)).find((found) => found !== undefined);
  return name === undefined ? undefined : metrics[name];
}

function nameOf(metrics: Metrics, kind: RegExp): string | undefined {
  return Object.keys(metrics).find((name) => kind.test(name));
}
