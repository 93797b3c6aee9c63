import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Listing } from '../../src/formats/text/index.ts';
import { Code } from '../editor/code.tsx';
import { DIFF_LINES, firstChangedLine } from '../editor/diff-lines.ts';
import { IR } from '../editor/syntax.ts';
import type { Task } from '../workers/background.ts';
import type { Differ } from '../workers/diff.worker.ts';
import { diffing } from '../workers/index.ts';
import type { Step } from '../workers/trace.ts';
import type { StepsProps } from './chart.tsx';
import { signed, trend } from './numbers.ts';
import { useBackground } from './use-background.ts';

const IR_DIFF = [IR, DIFF_LINES];
const CONTEXT_LINES = 3;

interface Props extends StepsProps {
  /** With the source line of the instruction that is pointed at, or 0. */
  onPoint(sourceLine: number): void;
}

export function PassPane({ steps, index, onSelect, onPoint }: Props): VNode {
  const [isWhole, setWhole] = useState(false);
  const step = steps.at(index);
  const previous = index > 0 ? steps[index - 1] : undefined;
  const [before, after] = [previous?.ir, step?.ir];

  const compare = useMemo((): Task<Differ, Listing> | undefined => {
    if (before === undefined || after === undefined) return undefined;
    return (api) => api.diff(before, after, isWhole ? Infinity : CONTEXT_LINES);
  }, [before, after, isWhole]);
  const diff = useBackground(diffing, compare);
  const isTooLarge = step !== undefined && after === undefined;
  const remark = isTooLarge ? 'The shader is too large to keep its IR this far.' : diff.isDone && diff.problem?.reason;
  const { text = '', sourceLines = [] } = (compare === undefined || remark ? after : diff.value) ?? {};
  const keyLine = useMemo(() => (isWhole ? firstChangedLine(text) : 0), [text]);
  const stepBy = (distance: number, label: string, arrow: string): VNode => {
    const exists = steps[index + distance] !== undefined;
    // A button that became `disabled` would drop the keyboard's focus.
    return (
      <button
        type="button"
        class="icon"
        aria-label={label}
        aria-disabled={!exists}
        onClick={() => exists && onSelect(index + distance)}
      >
        {arrow}
      </button>
    );
  };

  return (
    <section class="pane passes" aria-label="Passes" aria-busy={diff.isBusy}>
      <header>
        <h2>{step?.pass ?? 'Passes'}</h2>
        {step && previous && (
          <b class={`delta ${trend(previous.size, step.size)}`}>{signed(step.size - previous.size)}</b>
        )}
        <span class="detail">{step && `${index} of ${steps.length - 1}`}</span>
        <label class="check">
          <input type="checkbox" checked={isWhole} onChange={() => setWhole(!isWhole)} />
          Whole IR
        </label>
        {stepBy(-1, 'Previous pass', '←')}
        {stepBy(1, 'Next pass', '→')}
      </header>
      {step && <Caption step={step} />}
      {remark && <p class="warning">{remark}</p>}
      <div class="derived body">
        <Code
          label="IR of the pass"
          text={text}
          syntax={IR_DIFF}
          subject={`${index} ${isWhole}`}
          keyLine={keyLine}
          onPoint={(line) => onPoint(sourceLines[line - 1] ?? 0)}
        />
      </div>
    </section>
  );
}

function Caption({ step: { pass, title, summary } }: { readonly step: Step }): VNode {
  const options = title.slice(pass.length + 1, -1);
  return (
    <p class="caption derived">
      <span>
        {summary.split('`').map((part, position) => (position % 2 === 0 ? part : <code key={position}>{part}</code>))}
      </span>
      {options !== '' && (
        <code class="options" title={options}>
          {options}
        </code>
      )}
    </p>
  );
}
