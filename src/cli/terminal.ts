/** The standard streams. Results go to the output; messages and the progress bar go to the error stream. */
import { describeError, Exit } from './errors.ts';

/** Takes a progress bar off the current line. It is drawn again at its next step. */
const CLEAR_LINE = '\r\x1b[K';

export function print(data: string | Uint8Array): void {
  watched(process.stdout).write(data);
}

export function printLine(text: string): void {
  writeLine(process.stdout, text);
}

export function log(message: string): void {
  writeLine(process.stderr, message);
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
export async function startProgress(total: number): Promise<Progress | undefined> {
  if (total < 2 || !process.stderr.isTTY) return undefined;
  const { SingleBar, Presets } = (await import('cli-progress')).default;
  const format = '{bar} {value}/{total} files, {eta_formatted} left';
  // With line wrapping left on, a process that is killed leaves the terminal as it found it.
  const bar = new SingleBar({ format, clearOnComplete: true, linewrap: true, forceRedraw: true }, Presets.shades_grey);
  bar.start(total, 0);
  return bar;
}

function writeLine(stream: NodeJS.WriteStream, text: string): void {
  watched(stream).write(`${stream.isTTY ? CLEAR_LINE : ''}${text}\n`);
}

function watched(stream: NodeJS.WriteStream): NodeJS.WriteStream {
  if (stream.listeners('error').includes(onStreamError)) return stream;
  return stream.on('error', onStreamError);
}

/** A reader that has seen enough, such as `head`, is no fault. */
function onStreamError(this: NodeJS.WriteStream, error: NodeJS.ErrnoException): void {
  if (error.code === 'EPIPE') return;
  if (this === process.stdout) log(describeError(error, '<stdout>'));
  process.exitCode = Exit.Failed;
}
