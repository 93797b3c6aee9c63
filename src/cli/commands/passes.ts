import type { Command } from 'commander';
import { describeOptions, describePipeline } from '../../api/describe.ts';
import { parsePassList } from '../../api/pass-list.ts';
import { CALLABLE_GROUPS, CALLABLE_PASSES } from '../../lowerings/index.ts';
import type { Pass } from '../../passes/pass.ts';
import { checkUsage } from '../errors.ts';
import { passesFlag } from '../flags.ts';
import { print } from '../terminal.ts';

export function addPasses(program: Command): void {
  program
    .command('passes')
    .description('list the passes, or the steps of a pipeline')
    .usage('[-O | -Os] [options]')
    .addOption(passesFlag('the pipeline to show: -O, -Os, or a list of passes'))
    .action(passes);
}

function passes({ passes: list }: { passes?: string }): void {
  const lines = list === undefined ? catalogue() : describePipeline(checkUsage(() => parsePassList(list)));
  print(lines.map((line) => `${line}\n`).join(''));
}

function catalogue(): string[] {
  const width = Math.max(...CALLABLE_PASSES.map((pass) => pass.name.length));
  const entry = ({ name, summary, defaults }: Pass): string[] => [
    `  ${name.padEnd(width)}  ${summary}`,
    ...describeOptions(defaults).map((option) => `  ${''.padEnd(width)}    ${option}`),
  ];
  return Object.entries(CALLABLE_GROUPS).flatMap(([subject, group]) => [`${subject}:`, ...group.flatMap(entry)]);
}
