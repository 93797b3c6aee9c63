/** `burnish build`: checks a manifest and the flags, has the outputs made, and tells a build system of them. */
import { utimesSync } from 'node:fs';
import { sep } from 'node:path';
import { planFor } from '../../compile/plan.ts';
import { BurnishError } from '../../ir/error.ts';
import { isFile, realPath, statOf } from '../../node/files.ts';
import { summary } from '../batch.ts';
import { depfileText, type Rule } from '../depfile.ts';
import { checkUsage, UsageError } from '../errors.ts';
import { STANDARD_STREAM, writeOutput } from '../files.ts';
import { kitFor } from '../kit.ts';
import { type OptimizingFlags, optionsFor } from '../optimizing-flags.ts';
import { identity } from '../paths.ts';
import { tally } from '../tally.ts';
import { counted, grouped, log, print } from '../terminal.ts';
import { Builder, type BuilderFlags, type Built } from './builder.ts';
import { checkHeader } from './header.ts';
import { Manifest } from './manifest.ts';
import { receiptsFileFor } from './receipts.ts';
import { Sources } from './sources.ts';
import { Stamp } from './stamp.ts';
import { type Variant, variantsOf } from './variants.ts';
import { Wildcards } from './wildcards.ts';

export interface BuildFlags extends OptimizingFlags, BuilderFlags {
  readonly output?: string;
  readonly list?: boolean;
  readonly duplicates?: string;
  readonly depfile?: string;
  readonly stamp?: string;
}

export async function build(file: string, flags: BuildFlags): Promise<void> {
  const start = Date.now();
  await checkFlags(flags);
  const manifest = new Manifest(file);
  const { outputDir } = manifest.contents;
  const folder = flags.output ?? (outputDir && manifest.locate(outputDir));
  if (folder === undefined) throw new UsageError(`say which folder to write to, with -o or with outputDir in ${file}`);
  const wildcards = new Wildcards(manifest, folder);
  const variants = variantsOf(manifest, folder, flags, wildcards);
  await checkOptions(manifest, variants);
  if (flags.list) return print(variants.map(({ output }) => `${output.replaceAll(sep, '/')}\n`).join(''));

  const sources = new Sources();
  const compiler = flags.glslang !== undefined && isFile(flags.glslang) ? [flags.glslang] : [];
  const rules = variants.map((variant) => {
    const { includes, isCompiled } = sources.read(variant);
    const inputs = [file, variant.input];
    return { output: variant.output, inputs, includes: isCompiled ? [...includes, ...compiler] : includes };
  });
  const read = [...new Set([file, ...rules.flatMap(prerequisitesOf)])];
  const { duplicates, depfile } = flags;
  checkOutputs([...rules.map(({ output }) => output), duplicates, depfile, flags.stamp], read, file);
  for (const { output } of variants) checkHeader(output);
  const built = await new Builder(sources, receiptsFileFor(file, folder), flags).build(variants);
  log(summary(totalsOf(built), built));
  // After a failure the old depfile and stamp stay, and say why the build is out of date.
  if (built.undone.length > 0) return;
  if (duplicates !== undefined) writeOutput(duplicates, `${JSON.stringify(duplicatesOf(variants, built), null, 2)}\n`);
  const stamp = flags.stamp === undefined ? undefined : new Stamp(flags.stamp, read, wildcards);
  if (depfile !== undefined) {
    if (stamp === undefined) touchOutdated(rules);
    writeOutput(depfile, depfileText(depfile, stamp === undefined ? rules : [stamp.rule()]));
  }
  stamp?.write(
    variants.map(({ name }) => name),
    start,
  );
}

async function checkFlags(flags: BuildFlags): Promise<void> {
  for (const name of ['output', 'depfile', 'stamp', 'cache'] as const) {
    if (flags[name] === '' || flags[name] === STANDARD_STREAM) throw new UsageError(`--${name} needs a path`);
  }
  const options = optionsFor(flags);
  const kit = await kitFor(options);
  checkUsage(() => planFor(kit, options));
}

/** A misspelt pass is the manifest's fault, and is told before any work is done. */
async function checkOptions(manifest: Manifest, variants: readonly Variant[]): Promise<void> {
  const checked = new Set<string>();
  for (const { options, at } of variants) {
    const spelling = JSON.stringify(options);
    if (checked.has(spelling)) continue;
    checked.add(spelling);
    const kit = await kitFor(options);
    manifest.checking(at, () => planFor(kit, options));
  }
}

function checkOutputs(outputs: readonly (string | undefined)[], read: readonly string[], manifest: string): void {
  const inputs = new Set(read.map((path) => identity(realPath(path))));
  const written = new Set<string>();
  for (const path of outputs) {
    if (path === undefined || path === STANDARD_STREAM) continue;
    const file = identity(realPath(path));
    if (inputs.has(file)) throw new BurnishError(`${path} is an input, and would be written over`, undefined, manifest);
    if (written.has(file)) throw new BurnishError(`${path} would be written twice`, undefined, manifest);
    written.add(file);
  }
}

function prerequisitesOf({ inputs, includes }: Rule): string[] {
  return [...inputs, ...includes];
}

function totalsOf({ results, counts, verdicts }: Built): string {
  const { optimized, shared, upToDate } = counts;
  const parts = `${grouped(optimized)} optimized, ${grouped(shared)} the same as another, ${grouped(upToDate)} up to date`;
  const totals = `built ${counted(results.size, 'output')} in ${process.uptime().toFixed(1)} s: ${parts}`;
  return verdicts.length === 0 ? totals : `${totals}; ${tally(verdicts, ['same', 'inconclusive'])}`;
}

/** The names of outputs that hold the same shader, in groups. */
function duplicatesOf(variants: readonly Variant[], { results }: Built): string[][] {
  const groups = new Map<string | undefined, string[]>();
  for (const variant of variants) {
    const result = results.get(variant);
    if (groups.get(result)?.push(variant.name) === undefined) groups.set(result, [variant.name]);
  }
  return [...groups.values()].filter((names) => names.length > 1);
}

/** Make would ask again and again for an output that was right already, and so is older than its sources. */
function touchOutdated(rules: readonly Rule[]): void {
  const times = new Map([...new Set(rules.flatMap(prerequisitesOf))].map((path) => [path, statOf(path)?.mtimeMs ?? 0]));
  const now = new Date();
  for (const rule of rules) {
    const written = statOf(rule.output)?.mtimeMs ?? 0;
    if (prerequisitesOf(rule).some((path) => (times.get(path) as number) > written)) utimesSync(rule.output, now, now);
  }
}
