import type { Command } from 'commander';
import { describeOptions, describePipeline } from '../../compile/describe.ts';
import type { Kit } from '../../compile/kits/kit.ts';
import type { OptimizeOptions } from '../../compile/options.ts';
import { planFor } from '../../compile/plan.ts';
import type { Pass } from '../../passes/pass.ts';
import { checkUsage } from '../errors.ts';
import { addTargetFlags, passesFlag } from '../flags.ts';
import { fullKit } from '../kit.ts';
import { print } from '../terminal.ts';

export function addPasses(program: Command): void {
  const command = program
    .command('passes')
    .description('list the passes and targets, or the steps of a pipeline')
    .usage('[-O | -Os] [options]')
    .addOption(passesFlag('the pipeline to show: -O, -Os, or a list of passes'))
    .action(passes);
  addTargetFlags(command);
}

async function passes(flags: OptimizeOptions): Promise<void> {
  const kit = await fullKit();
  const lines =
    Object.keys(flags).length === 0
      ? await catalogue(kit)
      : describePipeline(checkUsage(() => planFor(kit, flags)).pipeline);
  print(lines.map((line) => `${line}\n`).join(''));
}

async function catalogue(kit: Kit): Promise<string[]> {
  const { CALLABLE_GROUPS } = await import('../../lowerings/index.ts');
  const width = Math.max(...kit.passes.map((pass) => pass.name.length));
  const entry = ({ name, summary, defaults }: Pass): string[] => [
    `  ${name.padEnd(width)}  ${summary}`,
    ...describeOptions(defaults).map((option) => `  ${''.padEnd(width)}    ${option}`),
  ];
  const groups = Object.entries(CALLABLE_GROUPS).flatMap(([subject, group]) => [
    `${subject}:`,
    ...group.flatMap(entry),
  ]);
  return [...groups, `Targets: ${kit.targets.map(({ name }) => name).join(', ')}`];
}
