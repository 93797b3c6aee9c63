import type { Command } from 'commander';
import type { GlslFlags } from '../../node/glsl.ts';
import { runBatch } from '../batch.ts';
import { UsageError } from '../errors.ts';
import { isSameFile, openSource, STANDARD_STREAM, writeOutput } from '../files.ts';
import { addGlslFlags, pathToWrite } from '../flags.ts';

export function addDis(program: Command): void {
  const command = program
    .command('dis')
    .description('print a shader as IR text, which opt reads back')
    .argument('<input>', 'a file, or - for the standard input')
    .option('-o, --output <file>', 'where to write', pathToWrite, STANDARD_STREAM);
  addGlslFlags(command).action(dis);
}

async function dis(input: string, flags: GlslFlags & { output: string }): Promise<void> {
  if (isSameFile(input, flags.output)) throw new UsageError(`the text would be written over its input, ${input}`);
  const source = await openSource(input, { ...flags, to: 'ir' }, flags.output);
  await runBatch({
    task: 'optimize',
    jobs: [{ source, options: { passes: '', to: 'ir' as const }, probes: {} }],
    finish: (_, result) => writeOutput(flags.output, result.output),
  });
}
