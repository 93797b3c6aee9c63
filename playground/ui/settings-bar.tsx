import type { VNode } from 'preact';
import { OUTPUT_FORMATS } from '../session/languages.ts';
import type { Settings } from '../session/session.ts';
import { TARGET_TITLES } from '../session/targets.ts';
import { Select } from './select.tsx';

interface Props {
  readonly settings: Settings;
  onChange(change: Partial<Settings>): void;
}

const OUTPUT_TITLES = Object.fromEntries(Object.entries(OUTPUT_FORMATS).map(([name, { title }]) => [name, title]));

export function SettingsBar({ settings, onChange }: Props): VNode {
  const hasTarget = settings.target !== '';
  return (
    <div class="settings">
      <Select<Settings['pipeline']>
        label="Pipeline"
        value={hasTarget ? '-O' : settings.pipeline}
        titles={hasTarget ? { '-O': 'The driver’s' } : { '-O': '-O, speed', '-Os': '-Os, size', list: 'Pass list' }}
        disabled={hasTarget}
        onChange={(pipeline) => onChange({ pipeline })}
      />
      {settings.pipeline === 'list' && !hasTarget && (
        <label class="field pass-list">
          <span>Passes</span>
          <input
            type="text"
            value={settings.passList}
            spellcheck={false}
            autocapitalize="off"
            onInput={(event) => onChange({ passList: event.currentTarget.value })}
          />
        </label>
      )}
      <Select<string>
        label="Target"
        value={settings.target}
        titles={{ '': 'Any GPU', ...TARGET_TITLES }}
        onChange={(target) => onChange({ target })}
      />
      <Select<Settings['floatMode']>
        label="Float mode"
        value={settings.floatMode}
        titles={{ exact: 'Exact', default: 'Default', relaxed: 'Relaxed', fast: 'Fast' }}
        onChange={(floatMode) => onChange({ floatMode })}
      />
      <Select<Settings['output']>
        label="Format"
        value={hasTarget ? 'ir' : settings.output}
        titles={OUTPUT_TITLES}
        disabled={hasTarget}
        onChange={(output) => onChange({ output })}
      />
    </div>
  );
}
