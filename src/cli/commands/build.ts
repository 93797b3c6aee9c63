import type { Command } from 'commander';
import { cacheFlag, depfileFlag, jobsFlag, minCoverageFlag, pathToWrite } from '../flags.ts';
import { addOptimizingFlags } from '../optimizing-flags.ts';

export function addBuild(program: Command): void {
  const command = program
    .command('build')
    .description('compile and optimize every variant that a manifest lists, and redo only what has changed')
    .usage('[options] <manifest>')
    .argument('<manifest>', 'a JSON file of sources, a matrix of macros or constants, and options')
    .option('-o, --output <folder>', "where the outputs go (default: the manifest's outputDir)", pathToWrite)
    .option('--list', 'print the paths of the outputs, and build nothing')
    .option('--duplicates <file>', 'list the outputs that are the same shader, as JSON', pathToWrite)
    .option('--verify', 'run each shader before and after, and write it only if no difference shows')
    .addOption(minCoverageFlag())
    .addOption(cacheFlag())
    .addOption(depfileFlag())
    .option('--stamp <file>', "list the outputs in this file last, and make it the depfile's only target", pathToWrite)
    .addOption(jobsFlag());
  addOptimizingFlags(command).action(async (manifest, flags) =>
    (await import('../build/index.ts')).build(manifest, flags),
  );
}
