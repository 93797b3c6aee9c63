import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Job } from '../session/session.ts';
import type { Task } from '../workers/background.ts';
import { optimizing, verifying } from '../workers/index.ts';
import type { Judgement, Result } from '../workers/jobs.ts';
import type { Optimizer } from '../workers/optimizer.worker.ts';
import type { Outcome } from '../workers/outcome.ts';
import { Chart } from './chart.tsx';
import { DropZone } from './drop-zone.tsx';
import { focusAt, indexOf } from './focus.ts';
import { Headline } from './headline.tsx';
import { NoticeBar } from './notice-bar.tsx';
import { PassPane } from './pass-pane.tsx';
import { ResultPane, type Tab } from './result-pane.tsx';
import { SourcePane } from './source-pane.tsx';
import { Toolbar } from './toolbar.tsx';
import { useBackground } from './use-background.ts';
import { type PageState, useSession } from './use-session.ts';

/** The pause in typing that starts a run. */
const TYPING_PAUSE_MS = 120;

export function App({ start }: { readonly start: PageState }): VNode {
  const [{ session, notice }, actions] = useSession(start);
  const [tab, setTab] = useState<Tab>('Output');
  const [stoppedJob, stop] = useState<Job>();

  const { source, settings } = session;
  const job = useMemo((): Job => ({ source, settings }), [source, settings]);
  const isStopped = job === stoppedJob;
  const optimize = useMemo((): Task<Optimizer, Outcome<Result>> => (api) => api.optimize(job), [job]);
  const optimization = useBackground(optimizing, isStopped ? undefined : optimize, TYPING_PAUSE_MS);
  const { value: result, isFresh, isBusy, problem } = optimization;

  const run = isFresh ? result?.run : undefined;
  const judge = useMemo((): Task<Optimizer, Outcome<Judgement>> | undefined => run && ((api) => api.judge(run)), [run]);
  const verification = useBackground(verifying, judge);

  const steps = result?.steps ?? [];
  const index = indexOf(session.focus, steps);
  const select = (chosen: number): void => actions.change((old) => ({ ...old, focus: focusAt(chosen, steps) }));

  return (
    <DropZone onDrop={actions.open}>
      <Toolbar session={session} actions={actions} />
      <NoticeBar notice={notice} onDismiss={actions.dismiss} />
      <main class={isFresh ? '' : 'stale'}>
        <Headline
          optimization={optimization}
          verification={verification}
          onStop={() => stop(job)}
          onRestart={isStopped ? () => stop(undefined) : undefined}
          onShowVerdict={() => setTab('Verification')}
        />
        <SourcePane
          source={source}
          problem={isStopped ? undefined : problem}
          isBusy={isBusy}
          onChange={actions.change}
        />
        <Chart steps={steps} index={index} onSelect={select} />
        <PassPane steps={steps} index={index} onSelect={select} />
        <ResultPane optimization={optimization} verification={verification} tab={tab} onTab={setTab} />
      </main>
    </DropZone>
  );
}
