/** Verdicts as text. */
import { describeCoverage } from './bar.ts';
import type { Differs, Verdict } from './index.ts';

/** A shader may have read thousands. */
const MAX_INPUTS_SHOWN = 40;

export function describeVerdict(verdict: Verdict): string {
  switch (verdict.kind) {
    case 'same':
      return [
        `same on ${verdict.runs} inputs, which reached ${describeCoverage(verdict.coverage)}`,
        ...verdict.notes.map((note) => `  note: ${note}`),
      ].join('\n');
    case 'differs':
      return describeDifference(verdict);
    case 'inconclusive':
      return `inconclusive: ${verdict.reason}`;
  }
}

function describeDifference({ entry, input, output, before, after }: Differs): string {
  const lines = [`differs in ${entry}: ${output}`, `  before: ${before}`, `  after:  ${after}`];
  if (input.length > 0) lines.push('  on the input:');
  for (const { name, value } of input.slice(0, MAX_INPUTS_SHOWN)) lines.push(`    ${name} = ${value}`);
  if (input.length > MAX_INPUTS_SHOWN) lines.push(`    and ${input.length - MAX_INPUTS_SHOWN} more`);
  return lines.join('\n');
}
