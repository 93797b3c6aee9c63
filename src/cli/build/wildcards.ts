/** The sources that a manifest's wildcards find, which are never what an earlier build wrote. */
import { dirname, join, resolve } from 'node:path';
import { filesMatching, foldersMatching, isPattern } from '../glob.ts';
import { identity, isWithin } from '../paths.ts';
import type { Manifest } from './manifest.ts';
import { digestOfFile, readReceipts, receiptsFileFor } from './receipts.ts';

export class Wildcards {
  private readonly manifest: Manifest;
  private readonly outputs: string;
  /** By pattern. */
  private readonly found = new Map<string, string[]>();
  /** The digests of earlier outputs, by their identities. */
  private written: Map<string, string> | undefined = undefined;

  constructor(manifest: Manifest, outputs: string) {
    this.manifest = manifest;
    this.outputs = outputs;
  }

  matching(pattern: string): string[] {
    let files = this.found.get(pattern);
    if (files === undefined) {
      const matches = this.search(filesMatching, segmentsOf(pattern));
      // Where outputs lie beside the sources, only their receipts tell them apart.
      const isOutput = isWithin(this.rootOf(pattern), this.outputs)
        ? (file: string): boolean => this.wasWritten(file)
        : (file: string): boolean => isWithin(file, this.outputs);
      files = matches.filter((file) => !isOutput(file));
      this.found.set(pattern, files);
    }
    return files;
  }

  /** Whether a file has come or gone since. */
  haveChanged(): boolean {
    const now = new Wildcards(this.manifest, this.outputs);
    return [...this.found].some(([pattern, files]) => now.matching(pattern).join('\0') !== files.join('\0'));
  }

  /** Where a new match could appear, other than in the build system's own `tree`, which changes in every run. */
  folders(tree: string): string[] {
    return [...this.found].flatMap(([pattern, files]) => {
      const root = this.rootOf(pattern);
      const segments = segmentsOf(pattern);
      const parents = segments.map((_, index) => segments.slice(0, segments[index] === '**' ? index + 1 : index));
      const searched = parents.flatMap((parent) =>
        parent.some(isPattern) ? this.search(foldersMatching, parent) : [],
      );
      const generated = [this.outputs, tree].filter((folder) => !isWithin(root, folder));
      const others = searched.filter((folder) => !generated.some((parent) => isWithin(folder, parent)));
      return [root, ...others, ...files.map(dirname)];
    });
  }

  private search(glob: typeof filesMatching, segments: readonly string[]): string[] {
    return glob(segments.join('/'), resolve(dirname(this.manifest.file))).map((match) => this.manifest.locate(match));
  }

  /** The folder before the first wildcard. */
  private rootOf(pattern: string): string {
    const segments = segmentsOf(pattern);
    return this.manifest.locate([...segments.slice(0, segments.findIndex(isPattern)), '.'].join('/'));
  }

  private wasWritten(file: string): boolean {
    this.written ??= new Map(
      Array.from(readReceipts(receiptsFileFor(this.manifest.file, this.outputs)), ([name, receipt]) => [
        identity(join(this.outputs, name)),
        receipt.file,
      ]),
    );
    const digest = this.written.get(identity(file));
    return digest !== undefined && digest === digestOfFile(file);
  }
}

function segmentsOf(pattern: string): string[] {
  return pattern.split(/[\\/]/);
}
