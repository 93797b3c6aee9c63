/** `--stamp`: one file that stands for all the outputs, to a build system that goes by times. */
import { utimesSync } from 'node:fs';
import { dirname } from 'node:path';
import { statOf } from '../../node/files.ts';
import type { Rule } from '../depfile.ts';
import { writeOutput } from '../files.ts';
import type { Wildcards } from './wildcards.ts';

export class Stamp {
  private readonly file: string;
  private readonly sources: readonly string[];
  private readonly wildcards: Wildcards;
  /** A folder's time changes when a file comes or goes. */
  private readonly folders: readonly string[];

  /** The first of the `sources` is the manifest. */
  constructor(file: string, sources: readonly string[], wildcards: Wildcards) {
    this.file = file;
    this.sources = sources;
    this.wildcards = wildcards;
    this.folders = [...new Set(wildcards.folders(dirname(file)))];
  }

  rule(): Rule {
    const [manifest, ...others] = this.sources;
    return { output: this.file, inputs: [manifest], includes: [...others, ...this.folders] };
  }

  /**
   * It gets the time of the build's start, so that what was edited meanwhile counts as newer. But a folder that only
   * the build itself has changed must not, or no run would be the last.
   */
  write(names: readonly string[], start: number): void {
    writeOutput(this.file, names.map((name) => `${name}\n`).join(''));
    const changed = latestOf(this.folders);
    const isOwnDoing = changed >= start && latestOf(this.sources) < start && !this.wildcards.haveChanged();
    // A date has whole milliseconds, and the system may round it down again.
    const time = new Date(isOwnDoing ? Math.ceil(changed) + 1 : start);
    utimesSync(this.file, time, time);
  }
}

function latestOf(paths: readonly string[]): number {
  return paths.reduce((latest, path) => Math.max(latest, statOf(path)?.mtimeMs ?? 0), 0);
}
