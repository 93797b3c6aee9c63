/** One process with a driver in it, as Burnish sees it. */
import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { describeError } from '../node/errors.ts';
import { escaped } from '../stats/write-run.ts';
import { REPLY_MARK, type Reply, type Request, type Settings } from './protocol.ts';

/** How to start a host. */
export interface Launch extends Pick<Settings, 'library' | 'deviceName'> {
  /** A program and its arguments, which end in Node and the host's script. */
  readonly command: readonly string[];
  readonly environment: NodeJS.ProcessEnv;
  /** How many times the usual time it gets. */
  readonly slowness?: number;
}

export type Limits = Pick<Settings, 'seconds' | 'megabytes'>;

export interface Answer extends Reply {
  /** The last lines that the driver printed meanwhile. */
  readonly chatter: readonly string[];
}

/** The host keeps the limits. In case it hangs itself, it gets this many times as long by the clock. */
const PATIENCE = 30;
const SECONDS_TO_START = 60;
const LONGEST_TIMER = 2 ** 31 - 1;
const CHATTER_LINES = 50;
const QUOTED_LINES = 6;

export class DriverProcess {
  /** Has the driver's identity, or a fault. */
  readonly greeting: Promise<Answer>;
  isAlive = true;
  private readonly child: ChildProcessByStdio<Writable, null, Readable>;
  private readonly seconds: number;
  private chatter: string[] = [];
  private settle: ((reply: Reply) => void) | undefined = undefined;

  constructor({ command: [program, ...args], environment, library, deviceName, slowness = 1 }: Launch, limits: Limits) {
    const settings: Settings = { library, deviceName, ...limits, seconds: limits.seconds * slowness };
    this.seconds = settings.seconds * PATIENCE;
    this.child = spawn(program, [...args, JSON.stringify(settings)], {
      env: environment,
      stdio: ['pipe', 'ignore', 'pipe'],
    });
    this.child.on('error', (error) => this.hear({ fault: describeError(error, program) }));
    this.child.on('close', (status, signal) => this.hear({ fault: `crashed (${signal ?? `exit status ${status}`})` }));
    // A host that has died reads no more, and is heard of above.
    this.child.stdin.on('error', () => {});
    createInterface({ input: this.child.stderr }).on('line', (line) => this.readLine(line));
    this.greeting = this.nextAnswer(SECONDS_TO_START * slowness);
  }

  /** One at a time. */
  async ask(request: Request): Promise<Answer> {
    const greeting = await this.greeting;
    if (greeting.fault !== undefined) return greeting;
    this.child.stdin.write(`${JSON.stringify(request)}\n`);
    return this.nextAnswer(this.seconds);
  }

  stop(): void {
    this.isAlive = false;
    this.child.kill('SIGKILL');
  }

  private nextAnswer(seconds: number): Promise<Answer> {
    const giveUp = (): void => this.hear({ fault: `stopped after ${seconds} s with no answer` });
    const timer = setTimeout(giveUp, Math.min(seconds * 1000, LONGEST_TIMER));
    return new Promise((resolve) => {
      this.settle = (reply) => {
        clearTimeout(timer);
        this.settle = undefined;
        resolve({ ...reply, chatter: this.chatter.splice(0) });
      };
    });
  }

  private readLine(line: string): void {
    if (line.startsWith(REPLY_MARK)) this.hear(parsed(line.slice(REPLY_MARK.length)));
    else if (line.trim() !== '') this.chatter = [...this.chatter.slice(1 - CHATTER_LINES), line];
  }

  private hear(reply: Reply): void {
    if (reply.fault !== undefined || reply.isSpent) this.stop();
    this.settle?.(reply);
  }
}

/** The fault, over the driver's last words. */
export function describeFault({ fault, chatter }: Answer): string {
  return [fault, ...chatter.slice(-QUOTED_LINES).map((line) => escaped(line.trim()))].join('\n  ');
}

function parsed(json: string): Reply {
  try {
    return JSON.parse(json);
  } catch {
    return { fault: 'broke off in the middle of its answer' };
  }
}
