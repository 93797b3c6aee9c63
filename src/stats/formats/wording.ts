/** Numbers and sentences as shader-db spells them, for every format. */
import type { Comparison } from '../comparison.ts';
import type { Summary } from '../summary.ts';

/** As C and Python round. `toFixed` differs on the ties, which are the odd eighths: it rounds them up, not to even. */
export function twoDecimals(value: number): string {
  const isTieAboveEven = (Math.abs(value) * 8) % 4 === 1;
  return isTieAboveEven ? value.toFixed(3).slice(0, -1) : value.toFixed(2);
}

export function figure(value: number): string {
  const whole = Math.floor(value);
  return value - whole < 0.01 ? String(whole) : twoDecimals(value);
}

export function percent(fraction: number): string {
  return fraction !== 0 && Math.abs(fraction) < 0.0001 ? '<.01%' : `${twoDecimals(100 * fraction)}%`;
}

/** Empty from or to 0. */
export function percentChange(before: number, after: number): string {
  return before === 0 || after === 0 ? '' : percent(after / before - 1);
}

export function change(before: number, after: number, arrow = '->'): string {
  const relative = percentChange(before, after);
  return `${figure(before)} ${arrow} ${figure(after)}${relative && ` (${relative})`}`;
}

export function verdictSentence({ metric, confidence }: Summary): string {
  const subject = metric.charAt(0).toUpperCase() + metric.slice(1);
  switch (confidence?.verdict) {
    case undefined:
      return '';
    case 'value-includes-zero':
      return 'Inconclusive result (value mean confidence interval includes 0).';
    case 'relative-includes-zero':
      return 'Inconclusive result (%-change mean confidence interval includes 0).';
    case 'intervals-disagree':
      return 'Inconclusive result (value mean confidence interval and %-change mean confidence interval disagree).';
    case 'helped':
      return `${subject} are helped.`;
    case 'hurt':
      return `${subject} are HURT.`;
  }
}

/** For a table's cell. */
export function verdictWord({ confidence }: Summary): string {
  if (confidence === undefined) return '';
  return confidence.verdict === 'helped' ? 'helped' : confidence.verdict === 'hurt' ? 'HURT' : 'inconclusive';
}

/** Sentences for the top of a report, on where its figures are from. */
export function originNotes({ estimatedFor, compiledBy }: Comparison): string[] {
  const [before, after] = (['before', 'after'] as const).map((run) => {
    if (compiledBy?.[run] !== undefined) return `from the driver ${compiledBy[run]}.`;
    return estimatedFor[run] && `estimates from Burnish's model of ${estimatedFor[run]}.`;
  });
  if (before !== undefined && before === after) return [`These figures are ${before}`];
  return Object.entries({ before, after }).flatMap(([run, origin]) =>
    origin === undefined ? [] : `The figures ${run} are ${origin}`,
  );
}

export function pairingNote({ shared, lost, gained, leftOut }: Comparison): string {
  const counts = `Shaders: ${shared.length} shared, ${lost.length} LOST, ${gained.length} GAINED.`;
  return leftOut === 0
    ? counts
    : `${counts} Left out of the other metrics because their loop count changed: ${leftOut}.`;
}
