/** The standard streams. Results go to the output; messages and the progress bar go to the error stream. */
import { fstatSync, writeFileSync } from 'node:fs';
import { describeError } from '../node/errors.ts';
import { Exit } from './errors.ts';

/** Takes a progress bar off the current line. It is drawn again at its next step. */
const CLEAR_LINE = '\r\x1b[K';

const STDOUT = 1;

export function print(data: string | Uint8Array): void {
  try {
    // Node's stream takes a short write to a file, as on a full disk, for success.
    if (fstatSync(STDOUT).isFile()) writeFileSync(STDOUT, data);
    else watched(process.stdout).write(data);
  } catch (error) {
    onOutputError(error);
  }
}

export function printLine(text: string): void {
  print(line(process.stdout, text));
}

export function log(message: string): void {
  watched(process.stderr).write(line(process.stderr, message));
}

/** With thousands separators. `toLocaleString` would take longer to load than a small shader takes to optimize. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export interface Progress {
  increment(): void;
  stop(): void;
}

/** Undefined unless a person is watching. */
export async function startProgress(total: number, unit = 'files'): Promise<Progress | undefined> {
  if (total < 2 || !process.stderr.isTTY) return undefined;
  const { SingleBar, Presets } = (await import('cli-progress')).default;
  const format = `{bar} {value}/{total} ${unit}, {eta_formatted} left`;
  // With line wrapping left on, a process that is killed leaves the terminal as it found it.
  const bar = new SingleBar({ format, clearOnComplete: true, linewrap: true, forceRedraw: true }, Presets.shades_grey);
  bar.start(total, 0);
  return bar;
}

/** Takes up the results of files that are being worked on, in the files' order. */
export async function withProgress<Result>(
  pending: readonly Promise<Result>[],
  take: (result: Result, index: number) => void,
): Promise<void> {
  const progress = await startProgress(pending.length);
  const ticking = pending.map((one) => one.finally(() => progress?.increment()));
  try {
    for (const [index, one] of ticking.entries()) take(await one, index);
  } finally {
    progress?.stop();
  }
}

function line(stream: NodeJS.WriteStream, text: string): string {
  return `${stream.isTTY ? CLEAR_LINE : ''}${text}\n`;
}

function watched(stream: NodeJS.WriteStream): NodeJS.WriteStream {
  if (stream.listeners('error').includes(onStreamError)) return stream;
  return stream.on('error', onStreamError);
}

/** A reader that has seen enough, such as `head`, is no fault. */
function onStreamError(this: NodeJS.WriteStream, error: NodeJS.ErrnoException): void {
  if (error.code === 'EPIPE') return;
  if (this === process.stdout) onOutputError(error);
  else process.exitCode = Exit.Failed;
}

function onOutputError(error: unknown): void {
  log(describeError(error, '<stdout>'));
  process.exitCode = Exit.Failed;
}
