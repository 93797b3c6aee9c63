/** All of the command line, as one bundle for `launch.ts` to load. */
import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { describeError } from '../node/errors.ts';
import { expandArguments } from './arguments.ts';
import { addBuild } from './commands/build.ts';
import { addDis } from './commands/dis.ts';
import { addDrivers } from './commands/drivers.ts';
import { addLink } from './commands/link.ts';
import { actAsSpirvOpt, addOpt } from './commands/opt.ts';
import { addPasses } from './commands/passes.ts';
import { addReport } from './commands/report.ts';
import { addStats } from './commands/stats.ts';
import { addVerify } from './commands/verify.ts';
import { Exit, UsageError } from './errors.ts';
import { expandPipelineFlags, restorePipelineFlags } from './flags.ts';
import { SPIRV_OPT_VERSION, translateSpirvOptFlags } from './spirv-opt-flags.ts';
import { log, print } from './terminal.ts';

export { runTasks } from './tasks/index.ts';

/** With `isSpirvOpt`, the program has that name, and `args` start with `opt`. */
export async function main(args: readonly string[], isSpirvOpt = false): Promise<void> {
  const program = new Command('burnish')
    .description(manifest.description)
    .version(isSpirvOpt ? `Burnish ${manifest.version}, as spirv-opt ${SPIRV_OPT_VERSION}` : manifest.version)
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

  // `opt` may be started for each of a build's files, and need not pay for declaring the others' flags.
  const others =
    args[0] === 'opt' ? [] : [addBuild, addLink, addVerify, addStats, addReport, addDrivers, addDis, addPasses];
  for (const addCommand of [addOpt, ...others]) addCommand(program);
  // For those who only put `burnish` in the place of `spirv-opt`. Commands that are added earlier do not inherit it.
  program.showHelpAfterError('A command comes first, as in: burnish opt shader.spv -o out.spv');

  if (isSpirvOpt) actAsSpirvOpt(program);

  try {
    const given = await expandArguments(args);
    const own = ['opt', 'build', 'link'].includes(given[0]) ? translateSpirvOptFlags(given) : given;
    await program.parseAsync(expandPipelineFlags(own), { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) {
      if (error.exitCode !== 0) process.exitCode = Exit.Usage;
    } else {
      log(describeError(error, program.name()));
      process.exitCode = error instanceof UsageError ? Exit.Usage : Exit.Failed;
    }
  }
}
