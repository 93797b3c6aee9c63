import { describeCoverage } from '../verify/bar.ts';
import type { Verdict } from '../verify/index.ts';
import { grouped } from './terminal.ts';

/** For a line of totals: how many had each verdict, and how much of the same ones was reached. */
export function tally(verdicts: readonly Verdict[], kinds: readonly Verdict['kind'][]): string {
  const coverage = { reached: 0, total: 0 };
  for (const verdict of verdicts) {
    if (verdict.kind !== 'same') continue;
    coverage.reached += verdict.coverage.reached;
    coverage.total += verdict.coverage.total;
  }
  const counts = kinds.map((kind) => {
    const count = `${grouped(verdicts.filter((verdict) => verdict.kind === kind).length)} ${kind}`;
    return kind === 'same' && coverage.total > 0 ? `${count} in ${describeCoverage(coverage)}` : count;
  });
  return counts.join(', ');
}
