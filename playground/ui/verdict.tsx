import type { VNode } from 'preact';
import { DEFAULT_MIN_COVERAGE, describeCoverage } from '../../src/verify/bar.ts';
import { describeVerdict } from '../../src/verify/describe.ts';
import type { Same, Verdict } from '../../src/verify/index.ts';
import type { Judgement } from '../workers/jobs.ts';
import { counted } from './numbers.ts';
import type { Progress } from './use-background.ts';

interface Props {
  readonly verification: Progress<Judgement>;
}

const TITLES: Record<Verdict['kind'], string> = {
  same: 'Verified same',
  differs: 'Output differs',
  inconclusive: 'Inconclusive',
};

export function VerdictBadge({ verification, onClick }: Props & { onClick(): void }): VNode {
  const verdict = judgementOf(verification)?.verdict;
  return (
    <button type="button" class={`badge ${verdict?.kind ?? ''}`} onClick={onClick}>
      {verdict === undefined ? 'Verifying…' : TITLES[verdict.kind]}
      {verdict?.kind === 'same' && extentOf(verdict)}
      {verdict?.kind === 'inconclusive' && verdict.coverage && `: ${describeCoverage(verdict.coverage)}`}
    </button>
  );
}

export function VerdictReport({ verification }: Props): VNode {
  const judgement = judgementOf(verification);
  if (judgement === undefined)
    return <p class="aside">{verification.isBusy ? 'Running both shaders…' : 'Waiting for an output to verify.'}</p>;
  const { verdict, culprit } = judgement;
  return (
    <>
      <h3 class={`verdict ${verdict.kind}`}>{TITLES[verdict.kind]}</h3>
      {verdict.kind === 'differs' && (
        <p>
          {culprit === undefined ? (
            'Writing the output'
          ) : (
            <>
              The pass <code>{culprit}</code>
            </>
          )}{' '}
          changed what the shader does.
        </p>
      )}
      {verdict.kind === 'inconclusive' && <p>The two were not shown to be the same, nor to differ.</p>}
      <pre>{describeVerdict(verdict)}</pre>
      <p class="aside">
        An interpreter runs the input and the output on the same generated inputs, and compares all that they write,
        within what the float mode allows. A region is a function’s body, a branch or a part of a loop, and “same” takes{' '}
        {DEFAULT_MIN_COVERAGE}% of those that can run. This is testing, not proof.
      </p>
    </>
  );
}

/** "Same" says less about a shader of which parts never ran. */
function extentOf({ runs, coverage: { reached, total } }: Same): string {
  return ` on ${counted(runs, 'input')}${reached < total ? `, ${reached} of ${total} regions` : ''}`;
}

/** Never that of an earlier run. A verifier that failed has shown nothing. */
function judgementOf({ value, isFresh, isDone, problem }: Progress<Judgement>): Judgement | undefined {
  if (isDone && problem !== undefined) return { verdict: { kind: 'inconclusive', reason: problem.reason } };
  return isFresh ? value : undefined;
}
