import type { VNode } from 'preact';
import type { Task } from '../workers/background.ts';
import { listing } from '../workers/index.ts';
import type { Optimizer } from '../workers/optimizer.worker.ts';
import type { Problem } from '../workers/outcome.ts';
import { Select } from './select.tsx';
import { useBackground } from './use-background.ts';

interface Props {
  readonly list: string;
  readonly problem: Problem | undefined;
  onChange(list: string): void;
}

const PASS_NAMES: Task<Optimizer, string[]> = (api) => api.passNames();

export function PassList({ list, problem, onChange }: Props): VNode {
  const { value: names = [] } = useBackground(listing, PASS_NAMES);
  return (
    <div class="pass-list">
      <label class="field">
        <span>Passes</span>
        <input
          type="text"
          value={list}
          spellcheck={false}
          autocapitalize="off"
          aria-invalid={problem !== undefined}
          aria-describedby="pass-list-problem"
          onInput={(event) => onChange(event.currentTarget.value)}
        />
      </label>
      <Select<string>
        label="Add a pass"
        isLabelHidden
        value=""
        titles={{ '': 'Add a pass…', ...Object.fromEntries(names.map((name) => [name, name])) }}
        onChange={(name) => onChange(list.replace(/[\s,]*$/, ',').replace(/^,/, '') + name)}
      />
      <a href="manual/cli.html#pass-lists">How to write a list</a>
      <a href="manual/passes.html">What each pass does</a>
      <div id="pass-list-problem" role="alert">
        {problem && (
          <p class="problem">
            <span>{problem.reason}</span>{' '}
            {problem.repairs?.map(({ name, list: repaired }) => (
              <button key={name} type="button" onClick={() => onChange(repaired)}>
                {name}
              </button>
            ))}
          </p>
        )}
      </div>
    </div>
  );
}
