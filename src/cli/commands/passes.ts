import type { Command } from 'commander';
import { describeOptions, describePipeline } from '../../api/describe.ts';
import { FULL_KIT } from '../../api/kits/full.ts';
import { type OptimizeOptions, planFor } from '../../api/options.ts';
import { CALLABLE_GROUPS, CALLABLE_PASSES } from '../../lowerings/index.ts';
import type { Pass } from '../../passes/pass.ts';
import { checkUsage } from '../errors.ts';
import { addTargetFlags, passesFlag } from '../flags.ts';
import { print } from '../terminal.ts';

export function addPasses(program: Command): void {
  const command = program
    .command('passes')
    .description('list the passes, or the steps of a pipeline')
    .usage('[-O | -Os] [options]')
    .addOption(passesFlag('the pipeline to show: -O, -Os, or a list of passes'))
    .action(passes);
  addTargetFlags(command);
}

function passes(flags: OptimizeOptions): void {
  const lines =
    Object.keys(flags).length === 0
      ? catalogue()
      : describePipeline(checkUsage(() => planFor(FULL_KIT, flags)).pipeline);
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
