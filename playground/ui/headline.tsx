import type { VNode } from 'preact';
import { TARGET_TITLES } from '../session/targets.ts';
import type { Judgement, Result } from '../workers/jobs.ts';
import { counted, figure, percentChange, trend } from './numbers.ts';
import type { Progress } from './use-background.ts';
import { VerdictBadge } from './verdict.tsx';

interface Props {
  readonly optimization: Progress<Result>;
  readonly verification: Progress<Judgement>;
  onStop(): void;
  /** Given while the run is stopped. */
  readonly onRestart?: () => void;
  onShowVerdict(): void;
}

export function Headline(props: Props): VNode {
  const { value, isBusy } = props.optimization;
  return (
    <section class="headline" aria-label="Summary" aria-busy={isBusy}>
      <div class="derived">{value && <Sizes result={value} />}</div>
      <div class="state" role="status">
        <State {...props} />
      </div>
    </section>
  );
}

function Sizes({ result }: { readonly result: Result }): VNode {
  const { steps, run } = result;
  const [before, after] = [steps[0].size, steps[steps.length - 1].size];
  const { target } = run.settings;
  return (
    <>
      <p class="sizes">
        <span class="before">{figure(before)} →</span> <strong>{figure(after)}</strong>{' '}
        <span class="unit">IR instructions</span>
      </p>
      <p class="remark">
        {target === '' && before !== after && <b class={trend(before, after)}>{percentChange(before, after)} </b>}
        {target !== '' && `lowered for ${TARGET_TITLES[target]} `}
        {steps.length > 1 ? `in ${counted(steps.length - 1, 'step')}` : 'no pass changed it'}
      </p>
    </>
  );
}

function State({ optimization, verification, onStop, onRestart, onShowVerdict }: Props): VNode {
  if (optimization.isFresh) return <VerdictBadge verification={verification} onClick={onShowVerdict} />;
  if (optimization.isBusy || onRestart !== undefined) {
    return (
      <>
        <span class="badge">{optimization.isBusy ? 'Optimizing…' : 'Stopped'}</span>
        <button type="button" class={optimization.isBusy ? 'late' : ''} onClick={onRestart ?? onStop}>
          {optimization.isBusy ? 'Stop' : 'Run again'}
        </button>
      </>
    );
  }
  return <span class="badge differs">{optimization.value ? 'Error: showing the last result' : 'Error'}</span>;
}
