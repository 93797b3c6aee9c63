import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { EXAMPLES } from '../examples/index.ts';
import icon from '../icon.svg';
import type { Workbench } from '../session/workbench.ts';
import type { Problem } from '../workers/outcome.ts';
import { Select } from './select.tsx';
import { SettingsBar } from './settings-bar.tsx';

interface Props {
  readonly workbench: Workbench;
  /** In the pass list. */
  readonly problem: Problem | undefined;
}

const EXAMPLE_TITLES = Object.fromEntries(
  EXAMPLES.map(({ title, session }, index) => [index, `${title}: ${session.focus.pass}`]),
);

export function Toolbar({ workbench, problem }: Props): VNode {
  const picker = useRef<HTMLInputElement>(null);
  const { session } = workbench.state;
  const example = EXAMPLES.findIndex((other) => other.session.source.content === session.source.content);
  return (
    <header class="toolbar">
      <h1>
        <img src={icon} alt="" />
        Burnish <span>playground</span>
      </h1>
      <div class="examples">
        <Select
          label="Example"
          value={String(example)}
          titles={example < 0 ? { ...EXAMPLE_TITLES, [example]: 'Your shader' } : EXAMPLE_TITLES}
          onChange={(index) => workbench.replace(EXAMPLES[Number(index)].session)}
        />
      </div>
      <SettingsBar
        job={session}
        problem={problem}
        onChange={(change) => workbench.change({ settings: { ...session.settings, ...change } })}
      />
      <div class="actions">
        <a href="manual/index.html">Manual</a>
        <input
          type="file"
          hidden
          ref={picker}
          onChange={async ({ currentTarget: input }) => {
            if (input.files?.length) await workbench.open(input.files[0]);
            // Or the same file could not be picked again.
            input.value = '';
          }}
        />
        <button type="button" onClick={() => picker.current?.click()}>
          Open…
        </button>
        <button type="button" class="primary" onClick={() => workbench.share()}>
          Share
        </button>
      </div>
    </header>
  );
}
