import type { VNode } from 'preact';
import { Code } from '../editor/code.tsx';
import { GLSL, IR, WGSL } from '../editor/syntax.ts';
import { download } from '../session/files.ts';
import { OUTPUT_FORMATS } from '../session/languages.ts';
import type { Judgement, Result } from '../workers/jobs.ts';
import { counted } from './numbers.ts';
import { Statistics } from './statistics.tsx';
import { Tabs } from './tabs.tsx';
import type { Progress } from './use-background.ts';
import { VerdictReport } from './verdict.tsx';

const TABS = ['Output', 'Statistics', 'Verification'] as const;

export type Tab = (typeof TABS)[number];

interface Props {
  readonly optimization: Progress<Result>;
  readonly verification: Progress<Judgement>;
  readonly tab: Tab;
  onTab(tab: Tab): void;
}

export function ResultPane({ optimization, verification, tab, onTab }: Props): VNode {
  const { value: result, isFresh } = optimization;
  return (
    <section class="pane result" aria-label="Result">
      <header>
        <Tabs names={TABS} chosen={tab} panel="result-panel" onChoose={onTab} />
        <button
          type="button"
          disabled={!isFresh}
          onClick={() => result && download(result.fileName, result.run.output)}
        >
          Download
        </button>
      </header>
      <div
        id="result-panel"
        role="tabpanel"
        aria-label={tab}
        tabIndex={tab === 'Output' ? undefined : 0}
        class={`derived ${tab === 'Output' ? 'body' : 'prose'}`}
      >
        {tab === 'Output' && result && <Output result={result} />}
        {tab === 'Statistics' && result && <Statistics figures={result.figures} />}
        {tab === 'Verification' && <VerdictReport verification={verification} />}
      </div>
    </section>
  );
}

function Output({ result }: { readonly result: Result }): VNode {
  const { to, title } = OUTPUT_FORMATS[result.format];
  return (
    <>
      <p class="caption">
        {title}, {counted(result.bytes, 'byte')}
        {to === 'spirv' && ', shown as IR'}.
      </p>
      {result.warnings.length > 0 && <p class="warning">{result.warnings.join('\n')}</p>}
      <Code
        label="Optimized shader"
        text={result.listing}
        syntax={to === 'wgsl' ? WGSL : to === 'glsl' ? GLSL : IR}
        subject={result.fileName}
      />
    </>
  );
}
