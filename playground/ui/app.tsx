import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Job } from '../session/session.ts';
import type { Workbench } from '../session/workbench.ts';
import type { Task } from '../workers/background.ts';
import { optimizing, verifying } from '../workers/index.ts';
import type { Judgement, Result } from '../workers/jobs.ts';
import type { Optimizer } from '../workers/optimizer.worker.ts';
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

/** The pause in typing that starts a run. */
const TYPING_PAUSE_MS = 120;

export function App({ workbench }: { readonly workbench: Workbench }): VNode {
  const { source, settings, focus } = workbench.state.session;
  const [tab, setTab] = useState<Tab>('Output');
  const [stoppedJob, stop] = useState<Job>();
  const [tries, setTries] = useState(0);
  const [litLine, setLitLine] = useState(0);
  const resultPane = useRef<HTMLElement>(null);

  const job = useMemo((): Job => ({ source, settings }), [source, settings, tries]);
  const isStopped = job === stoppedJob;
  const optimize = useMemo((): Task<Optimizer, Result> => (api) => api.optimize(job), [job]);
  const optimization = useBackground(optimizing, isStopped ? undefined : optimize, TYPING_PAUSE_MS);
  const { value: result, isFresh, isBusy } = optimization;
  const problem = isStopped ? undefined : optimization.problem;
  const isInPassList = problem?.repairs !== undefined;

  const retry = (): void => setTries((count) => count + 1);
  useEffect(() => {
    if (problem?.isNotLoaded) addEventListener('online', retry);
    return () => removeEventListener('online', retry);
  }, [problem]);

  const run = isFresh ? result?.run : undefined;
  const judge = useMemo((): Task<Optimizer, Judgement> | undefined => run && ((api) => api.judge(run)), [run]);
  const verification = useBackground(verifying, judge);

  const steps = result?.steps ?? [];
  const index = indexOf(focus, steps);
  const select = (chosen: number): void => workbench.change({ focus: focusAt(chosen, steps) });
  const showVerdict = (): void => {
    setTab('Verification');
    resultPane.current?.scrollIntoView({ block: 'nearest' });
  };

  return (
    <DropZone onDrop={(file) => workbench.open(file)}>
      <Toolbar workbench={workbench} problem={isInPassList ? problem : undefined} />
      <NoticeBar workbench={workbench} />
      <main class={isFresh ? '' : 'stale'}>
        <Headline
          optimization={optimization}
          verification={verification}
          onStop={() => stop(job)}
          onRestart={isStopped ? retry : undefined}
          onShowVerdict={showVerdict}
        />
        <SourcePane
          workbench={workbench}
          problem={isInPassList ? undefined : problem}
          isBusy={isBusy}
          litLine={isFresh ? litLine : 0}
          onRetry={retry}
        />
        <Chart steps={steps} index={index} onSelect={select} />
        <PassPane steps={steps} index={index} onSelect={select} onPoint={setLitLine} />
        <ResultPane
          paneRef={resultPane}
          optimization={optimization}
          verification={verification}
          tab={tab}
          onTab={setTab}
        />
      </main>
    </DropZone>
  );
}
