/** The programs that an installation runs, and the folder that they work in. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { BurnishError } from '../../ir/error.ts';
import { describeError } from '../../node/errors.ts';

const ERROR_STREAM = 2;

export class Workshop {
  private readonly folder: string;
  private readonly signal: AbortSignal;

  constructor(folder: string, signal: AbortSignal) {
    this.folder = folder;
    this.signal = signal;
  }

  newFolder(): string {
    return mkdtempSync(join(this.folder, 'step-'));
  }

  /** Returns the program's output. */
  run(program: string, args: readonly string[], cwd?: string): Promise<string> {
    return this.start(program, args, cwd, 'pipe');
  }

  /** For a program that shows its own progress. */
  async runAloud(program: string, args: readonly string[], cwd?: string): Promise<void> {
    await this.start(program, args, cwd, ERROR_STREAM);
  }

  /** None of the packages' own scripts runs. */
  async unpack(packages: readonly string[], root: string): Promise<void> {
    for (const file of packages) await this.run('dpkg-deb', ['--extract', file, root]);
  }

  private async start(program: string, args: readonly string[], cwd: string | undefined, output: 'pipe' | number) {
    const child = spawn(program, args, { cwd, signal: this.signal, stdio: ['ignore', output, 'inherit'] });
    const [[status, signal], printed] = await Promise.all([
      once(child, 'close'),
      child.stdout && text(child.stdout),
    ]).catch((cause) => {
      throw Object.assign(new BurnishError(`cannot run ${program}: ${describeError(cause)}`), { cause });
    });
    if (status !== 0) throw new BurnishError(`${program} failed (${signal ?? `exit status ${status}`})`);
    return printed ?? '';
  }
}
