/**
 * Brings the outputs of variants up to date, in two batches:
 *
 *     variants ─▶ compile each distinct set of macros ─▶ optimize each distinct shader ─▶ write
 *
 * Before each, those drop out whose receipts show that it would give what is there.
 */
import { dirname } from 'node:path';
import { bytesOf } from '../../formats/detect.ts';
import { Sweeper } from '../../node/temporary.ts';
import type { Verdict } from '../../verify/index.ts';
import { type Ending, runBatch, VERIFY_EFFORT } from '../batch.ts';
import { digest } from '../cache/entry.ts';
import { Cache } from '../cache/index.ts';
import { openSource, writeOutput } from '../files.ts';
import type { OptimizeJob } from '../tasks/optimize.ts';
import { log } from '../terminal.ts';
import { headerOf, isHeaderName } from './header.ts';
import { digestOfFile, type Receipt, readReceipts, writeReceipts } from './receipts.ts';
import { Sources } from './sources.ts';
import { describe, type Variant } from './variants.ts';

export interface BuilderFlags {
  readonly jobs?: number;
  readonly cache?: string;
}

export interface Built extends Ending {
  /** Of the variants that are up to date now, the digest of each one's shader. */
  readonly results: ReadonlyMap<Variant, string>;
  readonly counts: Counts;
  readonly verdicts: readonly Verdict[];
}

interface Counts {
  optimized: number;
  /** Taken from an identical variant. */
  shared: number;
  upToDate: number;
}

/** Variants that one job serves. */
interface Group {
  readonly key: string;
  readonly job: OptimizeJob;
  readonly variants: Variant[];
}

export class Builder {
  private readonly sources: Sources;
  private readonly receiptsFile: string;
  private readonly flags: BuilderFlags;
  private readonly sweeper = new Sweeper();
  /** Only those whose outputs are as they were written. */
  private readonly receipts = new Map<Variant, Receipt>();
  private readonly results = new Map<Variant, string>();
  private readonly counts: Counts = { optimized: 0, shared: 0, upToDate: 0 };
  private readonly verdicts: Verdict[] = [];
  private readonly said = new Set<string>();
  private readonly toCompile = new Map<string, Group>();
  private readonly toOptimize = new Map<string, Group>();

  constructor(sources: Sources, receiptsFile: string, flags: BuilderFlags) {
    this.sources = sources;
    this.receiptsFile = receiptsFile;
    this.flags = flags;
  }

  async build(variants: readonly Variant[]): Promise<Built> {
    const earlier = readReceipts(this.receiptsFile);
    for (const variant of variants) {
      this.sweeper.sweep(dirname(variant.output));
      const receipt = earlier.get(variant.name);
      if (receipt !== undefined && receipt.file === digestOfFile(variant.output)) this.receipts.set(variant, receipt);
      await this.schedule(variant);
    }
    const hasWork = this.results.size < variants.length;
    const isInterrupted = (await this.compile()).isInterrupted || (await this.optimize(variants)).isInterrupted;
    if (hasWork) this.keepReceipts(variants);
    const undone = variants.filter((variant) => !this.results.has(variant)).map(({ output }) => output);
    return { undone, isInterrupted, results: this.results, counts: this.counts, verdicts: this.verdicts };
  }

  private async schedule(variant: Variant): Promise<void> {
    const receipt = this.receipts.get(variant);
    if (receipt !== undefined && receipt.sourceKey === this.sources.keyOf(variant)) return this.leave(variant, receipt);
    const { input, output, glsl, options } = variant;
    const job = jobFor(variant, await openSource(input, { ...glsl, to: options.to }, output));
    if (this.sources.read(variant).isCompiled) join(this.toCompile, JSON.stringify([input, glsl]), job, variant);
    else this.scheduleOptimizing(variant, job);
  }

  private scheduleOptimizing(variant: Variant, job: OptimizeJob): void {
    const key = this.sources.keys.identify(job)?.key ?? variant.output;
    const receipt = this.receipts.get(variant);
    if (receipt?.optimizerKey === key) this.leave(variant, receipt);
    else join(this.toOptimize, key, job, variant);
  }

  private compile(): Promise<Ending> {
    const groups = byJob(this.toCompile.values());
    return runBatch({
      task: 'compile',
      jobs: [...groups.keys()],
      maxThreads: this.flags.jobs,
      unit: 'compiled',
      say: (job, message) => this.say(groups.get(job) as Group, message),
      finish: (job, bytes) => {
        const source = { ...job.source, bytes, size: bytes.length, glsl: {} };
        for (const variant of (groups.get(job) as Group).variants)
          this.scheduleOptimizing(variant, jobFor(variant, source));
      },
    });
  }

  private optimize(variants: readonly Variant[]): Promise<Ending> {
    const groups = byJob(inOrderOf(variants, this.toOptimize.values()));
    const jobs = [...groups.keys()];
    return runBatch({
      task: 'optimize',
      jobs,
      maxThreads: this.flags.jobs,
      effort: jobs.some(({ probes }) => probes.verify) ? VERIFY_EFFORT : 1,
      unit: 'optimized',
      memory: this.flags.cache === undefined ? undefined : new Cache(this.flags.cache),
      say: (job, message) => this.say(groups.get(job) as Group, message),
      finish: (job, { output, verdict }) => {
        const { key, variants } = groups.get(job) as Group;
        for (const variant of variants) this.write(variant, key, output);
        this.counts.optimized++;
        this.counts.shared += variants.length - 1;
        if (verdict !== undefined) this.verdicts.push(verdict);
      },
    });
  }

  /** An output that is right already keeps its time, so that what is built from it is not built again. */
  private write(variant: Variant, optimizerKey: string, shader: Uint8Array): void {
    const { name, output } = variant;
    const data = isHeaderName(name) ? bytesOf(headerOf(name, shader)) : shader;
    const file = digest(data);
    if (file !== digestOfFile(output)) writeOutput(output, data, this.sweeper);
    this.settle(variant, { optimizerKey, result: digest(shader), file });
  }

  private leave(variant: Variant, receipt: Receipt): void {
    this.settle(variant, receipt);
    this.counts.upToDate++;
  }

  private settle(variant: Variant, receipt: Omit<Receipt, 'sourceKey'>): void {
    this.receipts.set(variant, { ...receipt, sourceKey: this.sources.keyOf(variant) ?? '' });
    this.results.set(variant, receipt.result);
  }

  /** If a file has been edited meanwhile, there is no telling which text a result is of. */
  private keepReceipts(variants: readonly Variant[]): void {
    const now = new Sources();
    const sound = variants.flatMap((variant): [string, Receipt][] => {
      const receipt = this.receipts.get(variant);
      const { key } = now.read(variant);
      return receipt !== undefined && key !== undefined && key === this.sources.read(variant).key
        ? [[variant.name, receipt]]
        : [];
    });
    if (sound.length > 0) writeReceipts(this.receiptsFile, sound, this.sweeper);
  }

  /** A fault in a shared include is told once, and not for each of a thousand variants. */
  private say({ variants: [variant] }: Group, message: string): void {
    if (this.said.has(message)) return;
    this.said.add(message);
    log(`${message}\n  while building ${variant.output} from ${describe(variant)}`);
  }
}

function jobFor({ options: { verify, ...options } }: Variant, source: OptimizeJob['source']): OptimizeJob {
  return { source, options, probes: { verify }, sharesOptions: true };
}

function join(groups: Map<string, Group>, key: string, job: OptimizeJob, variant: Variant): void {
  const group = groups.get(key);
  if (group === undefined) groups.set(key, { key, job, variants: [variant] });
  else group.variants.push(variant);
}

function byJob(groups: Iterable<Group>): Map<OptimizeJob, Group> {
  return new Map(Array.from(groups, (group) => [group.job, group]));
}

/** Threads finish compiling in any order, and messages must not show it. */
function inOrderOf(variants: readonly Variant[], groups: Iterable<Group>): Group[] {
  const ranks = new Map(variants.map((variant, rank) => [variant, rank]));
  const byRank = (a: Variant, b: Variant): number => (ranks.get(a) as number) - (ranks.get(b) as number);
  const sorted = Array.from(groups, ({ key, job, variants }) => {
    const [first] = variants.sort(byRank);
    return { key, variants, job: { ...job, source: { ...job.source, name: first.input } } };
  });
  return sorted.sort((a, b) => byRank(a.variants[0], b.variants[0]));
}
