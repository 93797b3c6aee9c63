import { sep } from 'node:path';
import type { Command } from 'commander';
import type { LinkStage } from '../../api/link.ts';
import { planFor } from '../../compile/plan.ts';
import { describeVerdict } from '../../verify/describe.ts';
import { checkDepfile, depfileText } from '../depfile.ts';
import { checkUsage, UsageError } from '../errors.ts';
import { isFolder, type Loaded, locating, openSource, readSource, STANDARD_STREAM, writeOutputs } from '../files.ts';
import { depfileFlag, minCoverageFlag, pathToWrite } from '../flags.ts';
import { fullKit } from '../kit.ts';
import { addOptimizingFlags, type OptimizingFlags, optionsFor } from '../optimizing-flags.ts';
import { routesFor } from '../paths.ts';
import { log } from '../terminal.ts';

interface Flags extends OptimizingFlags {
  readonly output?: string;
  readonly depfile?: string;
  readonly verify?: boolean;
}

export function addLink(program: Command): void {
  const command = program
    .command('link')
    .description('optimize the stages of one graphics pipeline together')
    .usage('[-O | -Os] [options] <stages...> -o <folder>')
    .argument('<stages...>', 'a file for each stage, in any order')
    .option('-o, --output <folder>', 'where each stage is written, under its own name', pathToWrite)
    .option('--to <format>', 'spirv, wgsl, glsl or ir (default: as each input)')
    .option('--verify', 'run the pipeline before and after, and write it only if no difference shows')
    .addOption(minCoverageFlag())
    .addOption(depfileFlag());
  addOptimizingFlags(command).action(linkFiles);
}

async function linkFiles(inputs: string[], flags: Flags): Promise<void> {
  const { entry, ...options } = optionsFor(flags);
  const kit = await fullKit();
  checkUsage(() => planFor(kit, options));
  if (!flags.output || flags.output === STANDARD_STREAM) throw new UsageError('say which folder to write to with -o');
  const folder = inputs.find(isFolder);
  if (folder !== undefined) throw new UsageError(`${folder} is a folder: name the file of each stage`);
  const routes = routesFor(inputs, flags.output + sep, options.to);
  if (routes.length < inputs.length) throw new UsageError('a stage is named twice');
  if (routes.length < 2) throw new UsageError('linking needs at least two stages');
  const { depfile } = flags;
  if (depfile !== undefined) checkDepfile(depfile, routes);

  const sources = await Promise.all(routes.map(({ input, output }) => openSource(input, flags, output)));
  const stages: LinkStage[] = [];
  const texts: Loaded[] = [];
  const includes = new Set<string>();
  for (const source of sources) {
    const loaded = await readSource(source);
    texts.push(loaded);
    stages.push({ input: loaded.input, file: source.name, entry });
    for (const include of loaded.includes) includes.add(include);
  }
  const { link } = await import('../../api/link.ts');
  const { outputs, warnings, verdict } = locating(texts, () =>
    link(stages, { ...options, ...texts[0].options, verify: flags.verify }),
  );
  for (const warning of warnings) log(`warning: ${warning}`);
  const files = new Map(routes.map(({ output }, index) => [output, outputs[index]]));
  const rules = routes.map(({ output }) => ({ output, inputs, includes: [...includes] }));
  if (depfile !== undefined) files.set(depfile, depfileText(depfile, rules));
  writeOutputs(files);
  if (verdict?.kind === 'inconclusive') log(`warning: not verified: ${verdict.reason}`);
  else if (verdict !== undefined) log(describeVerdict(verdict));
}
