#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { addDis } from './commands/dis.ts';
import { addLink } from './commands/link.ts';
import { addOpt } from './commands/opt.ts';
import { addPasses } from './commands/passes.ts';
import { addReport } from './commands/report.ts';
import { addStats } from './commands/stats.ts';
import { addVerify } from './commands/verify.ts';
import { describeError, Exit, UsageError } from './errors.ts';
import { expandPipelineFlags } from './flags.ts';
import { log, print } from './terminal.ts';

const program = new Command('burnish')
  .description(manifest.description)
  .version(manifest.version)
  .configureOutput({ writeOut: print, outputError: (message) => log(message.trimEnd().replace(/^error/, 'burnish')) })
  .exitOverride();

for (const addCommand of [addOpt, addLink, addVerify, addStats, addReport, addDis, addPasses]) addCommand(program);

program.parseAsync(expandPipelineFlags(process.argv.slice(2)), { from: 'user' }).catch((error: unknown) => {
  if (error instanceof CommanderError) {
    if (error.exitCode !== 0) process.exitCode = Exit.Usage;
  } else {
    log(describeError(error, program.name()));
    process.exitCode = error instanceof UsageError ? Exit.Usage : Exit.Failed;
  }
});
