import type { ComponentChildren, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { TARGET_TITLES } from '../session/targets.ts';
import type { Task } from '../workers/background.ts';
import type { Change, Figures } from '../workers/figures.ts';
import { measuring } from '../workers/index.ts';
import type { Result } from '../workers/jobs.ts';
import type { Optimizer } from '../workers/optimizer.worker.ts';
import type { Outcome } from '../workers/outcome.ts';
import type { Run } from '../workers/run.ts';
import { figure, percentChange, trend } from './numbers.ts';
import { useBackground } from './use-background.ts';

export function Statistics({ result: { run, sizes } }: { readonly result: Result }): VNode {
  const { target } = run.settings;
  return (
    <>
      {target === '' && (
        <Table title="file">
          <Row {...sizes.raw} />
          <Row {...sizes.gzipped} />
        </Table>
      )}
      <h3>{target === '' ? 'Counted in SPIR-V' : `Estimates for ${TARGET_TITLES[target]}`}</h3>
      <EntryPoints run={run} />
      <p class="aside">
        {target === ''
          ? 'Input and output are measured as SPIR-V, whose instructions are not quite those of the IR. A function counts once for each call. max-live is the most scalars in values at once; variables count nothing, so unoptimized code scores low.'
          : 'What its driver makes of the input, and of the shader after -O.'}
      </p>
      <h3>Estimates for all targets</h3>
      <Targets run={run} />
      <p class="aside">
        Estimates come from a model of the GPU, not from its driver. Compare along a row. A driver optimizes too, so a
        small shader often ends as the same machine code either way.
      </p>
    </>
  );
}

function EntryPoints({ run }: { readonly run: Run }): VNode {
  const measure = useMemo((): Task<Optimizer, Figures[]> => (api) => api.measure(run), [run]);
  const { value = [], isFresh, isDone, problem } = useBackground(measuring, measure);
  if (!isFresh) return <p class="aside">{isDone ? `There are none: ${problem?.reason}.` : 'Measuring…'}</p>;
  return (
    <>
      {value.map(({ stage, metrics }) => (
        <Table key={stage} title={stage}>
          {metrics.map((metric) => (
            <Row key={metric.name} {...metric} />
          ))}
        </Table>
      ))}
    </>
  );
}

function Targets({ run }: { readonly run: Run }): VNode {
  const measure = useMemo((): Task<Optimizer, Map<string, Outcome<Change>>> => (api) => api.measureTargets(run), [run]);
  const { value = [], isFresh, isDone, problem } = useBackground(measuring, measure);
  if (!isFresh) return <p class="aside">{isDone ? `There are none: ${problem?.reason}.` : 'Measuring…'}</p>;
  return (
    <Table title="target">
      {[...value].map(([target, { value: change, problem: refusal }]) =>
        change ? (
          <Row key={target} {...change} name={target} unit={change.name} />
        ) : (
          <tr key={target}>
            <th scope="row">{target}</th>
            <td colSpan={3} class="aside">
              {refusal.reason}
            </td>
          </tr>
        ),
      )}
    </Table>
  );
}

function Table({ title, children }: { readonly title: string; readonly children: ComponentChildren }): VNode {
  return (
    <table aria-label={title}>
      <thead>
        <tr>
          {[title, 'Before', 'After', 'Change'].map((heading) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}

function Row({ name, unit, before, after }: Change & { readonly unit?: string }): VNode {
  return (
    <tr>
      <th scope="row">
        {name} {unit && <span class="aside">{unit}</span>}
      </th>
      <td>{figure(before)}</td>
      <td>{figure(after)}</td>
      <td class={trend(before, after)}>{before !== after && percentChange(before, after)}</td>
    </tr>
  );
}
