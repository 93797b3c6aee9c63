import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { EXAMPLES } from '../examples/index.ts';
import icon from '../icon.svg';
import type { Session } from '../session/session.ts';
import { Select } from './select.tsx';
import { SettingsBar } from './settings-bar.tsx';
import type { Actions } from './use-session.ts';

const EXAMPLE_TITLES = Object.fromEntries(
  EXAMPLES.map(({ title, session }, index) => [index, `${title}: ${session.focus.pass}`]),
);

export function Toolbar({ session, actions }: { readonly session: Session; readonly actions: Actions }): VNode {
  const picker = useRef<HTMLInputElement>(null);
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
          onChange={(index) => actions.change(() => EXAMPLES[Number(index)].session)}
        />
      </div>
      <SettingsBar
        settings={session.settings}
        onChange={(change) => actions.change((old) => ({ ...old, settings: { ...old.settings, ...change } }))}
      />
      <div class="actions">
        <input
          type="file"
          hidden
          ref={picker}
          onChange={async ({ currentTarget: input }) => {
            if (input.files?.length) await actions.open(input.files[0]);
            // Or the same file could not be picked again.
            input.value = '';
          }}
        />
        <button type="button" onClick={() => picker.current?.click()}>
          Open…
        </button>
        <button type="button" class="primary" onClick={actions.share}>
          Share
        </button>
      </div>
    </header>
  );
}
