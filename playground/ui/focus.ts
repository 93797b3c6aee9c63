/** Between the run of a pass that the user chose, and its position among the steps. */
import type { Focus } from '../session/session.ts';
import type { Step } from '../workers/trace.ts';

export function focusAt(index: number, steps: readonly Step[]): Focus {
  const { pass } = steps[index];
  return { pass, run: steps.slice(0, index).filter((step) => step.pass === pass).length };
}

/** If that run is gone: the pass's last run, or else the first pass. */
export function indexOf({ pass, run }: Focus, steps: readonly Step[]): number {
  const runs = steps.flatMap((step, index) => (step.pass === pass ? [index] : []));
  return runs[run] ?? runs.at(-1) ?? (steps.length > 1 ? 1 : 0);
}
