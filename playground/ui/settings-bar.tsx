import type { VNode } from 'preact';
import { canWrite, OUTPUT_FORMATS, type OutputChoice, type OutputFormat, usualOutput } from '../session/languages.ts';
import { type Job, type Settings, type Source, settingsFor } from '../session/session.ts';
import { TARGET_TITLES } from '../session/targets.ts';
import type { Problem } from '../workers/outcome.ts';
import { PassList } from './pass-list.tsx';
import { Select } from './select.tsx';

interface Props {
  readonly job: Job;
  /** In the pass list. */
  readonly problem: Problem | undefined;
  onChange(change: Partial<Settings>): void;
}

const TARGET_MENU = Object.fromEntries(
  Object.entries(TARGET_TITLES).map(([name, title]) => [name, `${name}: ${title}`]),
);

export function SettingsBar({ job, problem, onChange }: Props): VNode {
  const { pipeline, passList, target, floatMode, output } = settingsFor(job);
  const choice = job.settings.output;
  const formats = formatsFor(job.source);
  const hasTarget = target !== '';
  return (
    <div class="settings">
      <Select<Settings['pipeline']>
        label="Pipeline"
        value={hasTarget ? '-O' : pipeline}
        titles={hasTarget ? { '-O': 'The driver’s' } : { '-O': '-O, speed', '-Os': '-Os, size', list: 'Pass list' }}
        disabled={hasTarget || choice === 'smallest'}
        onChange={(chosen) => onChange({ pipeline: chosen })}
      />
      <Select<string>
        label="Target"
        value={target}
        titles={{ '': 'Any GPU', ...TARGET_MENU }}
        onChange={(chosen) => onChange({ target: chosen })}
      />
      <Select<Settings['floatMode']>
        label="Float mode"
        value={floatMode}
        titles={{ exact: 'Exact', default: 'Default', relaxed: 'Relaxed', fast: 'Fast' }}
        onChange={(chosen) => onChange({ floatMode: chosen })}
      />
      <Select<OutputChoice>
        label="Format"
        value={hasTarget ? 'ir' : choice in formats ? choice : output}
        titles={formats}
        disabled={hasTarget}
        onChange={(chosen) => onChange({ output: chosen })}
      />
      {pipeline === 'list' && !hasTarget && (
        <PassList list={passList} problem={problem} onChange={(list) => onChange({ passList: list })} />
      )}
    </div>
  );
}

function formatsFor(source: Source): Partial<Record<OutputChoice, string>> {
  const formats = (Object.keys(OUTPUT_FORMATS) as OutputFormat[]).filter((format) => canWrite(source, format));
  return {
    auto: `Auto: ${OUTPUT_FORMATS[usualOutput(source)].title}`,
    smallest: 'Smallest text',
    ...Object.fromEntries(formats.map((format) => [format, OUTPUT_FORMATS[format].title])),
  };
}
