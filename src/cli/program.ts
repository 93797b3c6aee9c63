/** All of the command line, as one bundle for `launch.ts` to load. */
import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { describeError } from '../node/errors.ts';
import { expandArguments } from './arguments.ts';
import { addBuild } from './commands/build.ts';
import { addDis } from './commands/dis.ts';
import { addDrivers } from './commands/drivers.ts';
import { addLink } from './commands/link.ts';
import { addOpt } from './commands/opt.ts';
import { addPasses } from './commands/passes.ts';
import { addReport } from './commands/report.ts';
import { addStats } from './commands/stats.ts';
import { addVerify } from './commands/verify.ts';
import { Exit, UsageError } from './errors.ts';
import { expandPipelineFlags, restorePipelineFlags } from './flags.ts';
import { log, print } from './terminal.ts';

export { runTasks } from './tasks/index.ts';

export async function main(args: readonly string[]): Promise<void> {
  const program = new Command('burnish')
    .description(manifest.description)
    .version(manifest.version)
    .configureOutput({
      writeOut: print,
      outputError: (message) =>
        log(
          restorePipelineFlags(message)
            .trimEnd()
            .replace(/^error/, 'burnish'),
        ),
    })
    .exitOverride();

  for (const addCommand of [addOpt, addBuild, addLink, addVerify, addStats, addReport, addDrivers, addDis, addPasses])
    addCommand(program);
  // For those who only put `burnish` in the place of `spirv-opt`. Commands that are added earlier do not inherit it.
  program.showHelpAfterError('A command comes first, as in: burnish opt shader.spv -o out.spv');

  try {
    await program.parseAsync(expandPipelineFlags(await expandArguments(args)), { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) {
      if (error.exitCode !== 0) process.exitCode = Exit.Usage;
    } else {
      log(describeError(error, program.name()));
      process.exitCode = error instanceof UsageError ? Exit.Usage : Exit.Failed;
    }
  }
}
