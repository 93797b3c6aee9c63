import type { RefObject, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { download } from '../session/files.ts';
import type { Judgement, Result } from '../workers/jobs.ts';
import { Output } from './output.tsx';
import { Statistics } from './statistics.tsx';
import { Tabs } from './tabs.tsx';
import type { Progress } from './use-background.ts';
import { VerdictReport } from './verdict.tsx';

const TABS = ['Output', 'Statistics', 'Verification'] as const;

export type Tab = (typeof TABS)[number];

interface Props {
  readonly paneRef: RefObject<HTMLElement | null>;
  readonly optimization: Progress<Result>;
  readonly verification: Progress<Judgement>;
  readonly tab: Tab;
  onTab(tab: Tab): void;
}

export function ResultPane({ paneRef, optimization, verification, tab, onTab }: Props): VNode {
  const { value: result, isFresh } = optimization;
  return (
    <section ref={paneRef} class="pane result" aria-label="Result">
      <header>
        <Tabs names={TABS} chosen={tab} panel="result-panel" onChoose={onTab} />
        <Exports result={isFresh ? result : undefined} />
      </header>
      <div
        id="result-panel"
        role="tabpanel"
        aria-label={tab}
        tabIndex={tab === 'Output' ? undefined : 0}
        class={`derived ${tab === 'Output' ? 'body' : 'prose'}`}
      >
        {tab === 'Output' && result && <Output result={result} verification={verification} />}
        {tab === 'Statistics' && result && <Statistics result={result} />}
        {tab === 'Verification' && <VerdictReport verification={verification} />}
      </div>
    </section>
  );
}

/** `result` is missing while there is none for the present text. */
function Exports({ result }: { readonly result: Result | undefined }): VNode {
  const [copying, setCopying] = useState<{ result: Result; title: string }>();
  const copy = async (chosen: Result): Promise<void> => {
    try {
      await navigator.clipboard.writeText(chosen.listing);
      setCopying({ result: chosen, title: 'Copied' });
    } catch {
      setCopying({ result: chosen, title: 'Not allowed' });
    }
  };
  return (
    <div class="actions">
      <button type="button" disabled={!result} aria-live="polite" onClick={() => result && copy(result)}>
        {result && copying?.result === result ? copying.title : 'Copy'}
      </button>
      <button type="button" disabled={!result} onClick={() => result && download(result.fileName, result.run.output)}>
        Download
      </button>
    </div>
  );
}
