/** The text of `docs/passes.md`, from the passes' own descriptions. `npm run docs` writes it. */
import { describeOptions, describePipeline } from '../src/compile/describe.ts';
import { NAMED_PIPELINES } from '../src/compile/pass-list.ts';
import { CALLABLE_GROUPS } from '../src/lowerings/index.ts';
import type { Pass } from '../src/passes/pass.ts';

export function passManual(): string {
  const sections = [
    '# Passes',
    '<!-- Written by `npm run docs` from the descriptions in src/passes. -->',
    'Any pass runs by name: `burnish opt --passes "a,b(option=value),loop(c,d)"`. Options are shown with their defaults.\n' +
      'The [syntax of a pass list](cli.md#pass-lists) is in the CLI manual.',
    ...Object.entries(CALLABLE_GROUPS).flatMap(([subject, passes]) => [
      `## ${subject}`,
      ['| Pass | What it does | Options |', '|---|---|---|', ...passes.map(row)].join('\n'),
    ]),
    ...[...NAMED_PIPELINES].flatMap(([name, pipeline]) => [
      `## The \`${name}\` pipeline`,
      ['```', ...describePipeline(pipeline), '```'].join('\n'),
    ]),
  ];
  return `${sections.join('\n\n')}\n`;
}

function row({ name, summary, defaults }: Pass): string {
  const options = describeOptions(defaults).map((option) => `\`${option}\``);
  return `| \`${name}\` | ${summary.replaceAll('|', '\\|')} | ${options.join(', ')} |`;
}
