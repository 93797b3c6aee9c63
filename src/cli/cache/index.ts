/**
 * `--cache`: results of earlier runs, a file for each key. An entry appears by a rename and carries a checksum,
 * so runs share the folder with no lock. Not `cacache`: reading from it takes longer than all the rest of a run of hits.
 */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeError } from '../../node/errors.ts';
import { Sweeper } from '../../node/temporary.ts';
import type { Memory } from '../batch.ts';
import { givesGlsl, overwritesGlsl, writeOutput } from '../files.ts';
import type { Outcome } from '../tasks/index.ts';
import type { Optimized, OptimizeJob } from '../tasks/optimize.ts';
import { log } from '../terminal.ts';
import { decodeEntry, type Entry, encodeEntry } from './entry.ts';
import { Keys } from './keys.ts';

export class Cache implements Memory<OptimizeJob, Optimized> {
  private readonly folder: string;
  private readonly keys = new Keys();
  /** The keys that had no entry. */
  private readonly missed = new Map<OptimizeJob, string>();
  private readonly sweeper = new Sweeper();
  private hasWarned = false;

  constructor(folder: string) {
    this.folder = folder;
  }

  recall(job: OptimizeJob): Outcome<Optimized> | undefined {
    const identity = this.keys.identify(job);
    if (identity === undefined) return undefined;
    const entry = this.read(identity.key);
    if (entry === undefined) {
      this.missed.set(job, identity.key);
      return undefined;
    }
    const { output, remarks, includes, verdict } = entry;
    if (identity.reachable !== undefined && overwritesGlsl(job.source, includes, givesGlsl(job.source)))
      return undefined;
    const messages = remarks.map((remark) => job.source.name + remark);
    return { result: { output, includes, verdict, times: new Map() }, messages };
  }

  keep(job: OptimizeJob, { output, includes, verdict }: Optimized, messages: readonly string[]): void {
    const key = this.missed.get(job);
    if (key === undefined) return;
    // If a file has been edited meanwhile, there is no telling which text the result is of.
    const now = this.keys.identify(job);
    if (now?.key !== key || !includes.every((include) => now.reachable?.has(include))) return;
    const remarks = messages.map((message) => message.slice(job.source.name.length));
    try {
      writeOutput(this.pathOf(key), encodeEntry(key, { output, remarks, includes, verdict }), this.sweeper);
    } catch (error) {
      if (!this.hasWarned) log(`burnish: warning: results are not being cached: ${describeError(error)}`);
      this.hasWarned = true;
    }
  }

  private read(key: string): Entry | undefined {
    try {
      return decodeEntry(key, readFileSync(this.pathOf(key)));
    } catch {
      return undefined;
    }
  }

  private pathOf(key: string): string {
    return join(this.folder, key.slice(0, 2), key.slice(2));
  }
}
