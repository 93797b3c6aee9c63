import type { Command } from 'commander';
import { runBatch } from '../batch.ts';
import { openSource, STANDARD_STREAM, writeOutput } from '../files.ts';

export function addDis(program: Command): void {
  program
    .command('dis')
    .description('print a shader as IR text, which opt reads back')
    .argument('<input>', 'a file, or - for the standard input')
    .option('-o, --output <file>', 'where to write', STANDARD_STREAM)
    .action(dis);
}

async function dis(input: string, { output }: { output: string }): Promise<void> {
  await runBatch({
    task: 'optimize',
    jobs: [{ source: await openSource(input), options: { passes: '', to: 'ir' as const }, probes: {} }],
    finish: (_, result) => writeOutput(output, result.output),
  });
}
