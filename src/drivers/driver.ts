/** A driver that is ready to compile: as many processes as there is work for, and a memory of their answers. */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { BurnishError } from '../ir/error.ts';
import { withPrintedFigures } from './metrics.ts';
import { type Answer, DriverProcess, describeFault, type Launch, type Limits } from './process.ts';
import type { Executable, Identity, Request } from './protocol.ts';

/** Answers of earlier runs, by a digest of all that they depend on. */
export interface Store {
  read(key: string): readonly Executable[] | undefined;
  write(key: string, executables: readonly Executable[]): void;
}

export interface DriverOptions {
  readonly limits: Limits;
  readonly store?: Store;
  /** Runs `work` when a processor is free. Drivers that work side by side share one. */
  schedule<Result>(work: () => Promise<Result>): Promise<Result>;
}

/** The variables by which drivers are told to compile differently. Those of Mesa's driconf are in lower case. */
const DRIVER_SETTING =
  /^(ACO|AGX|AMD|AMDGPU|ANV|ASAHI|FD|HK|INTEL|IR3|MESA|NAK|NIR|NOUVEAU|NVK|PAN|RADV|TU|V3D|VK|__GL)/i;

export class Driver {
  readonly name: string;
  readonly identity: Identity;
  private readonly launch: Launch;
  private readonly options: DriverOptions;
  private readonly keyPrefix: string;
  private readonly answers = new Map<string, Promise<readonly Executable[]>>();
  private idle: DriverProcess[];

  /** Throws if the driver does not start. */
  static async open(name: string, launch: Launch, options: DriverOptions): Promise<Driver> {
    const first = new DriverProcess(launch, options.limits);
    const greeting = await first.greeting;
    if (greeting.identity === undefined) throw new BurnishError(`driver ${name}: ${describeFault(greeting)}`);
    return new Driver(name, launch, options, first, greeting.identity);
  }

  private constructor(name: string, launch: Launch, options: DriverOptions, first: DriverProcess, identity: Identity) {
    this.name = name;
    this.identity = identity;
    this.launch = launch;
    this.options = options;
    this.idle = [first];
    const settings = Object.entries(launch.environment).filter(([variable]) => DRIVER_SETTING.test(variable));
    this.keyPrefix = digest(identity, settings.sort(), readFileSync(launch.command.at(-1) as string, 'utf8'));
  }

  /** Rejects if the driver refuses, crashes or passes a limit. `request` is called again when its turn comes. */
  compile(request: () => Request): Promise<readonly Executable[]> {
    const key = digest(this.keyPrefix, request());
    const answer = this.answers.get(key) ?? this.recallOrAsk(key, request);
    this.answers.set(key, answer);
    return answer;
  }

  /** Once every answer is in. */
  close(): void {
    for (const host of this.idle.splice(0)) host.stop();
  }

  private async recallOrAsk(key: string, request: () => Request): Promise<readonly Executable[]> {
    const { store, schedule } = this.options;
    const recalled = store?.read(key);
    if (recalled !== undefined) return recalled;
    const answer = await schedule(() => this.ask(request()));
    if (answer.executables === undefined) throw new BurnishError(`driver ${this.name}: ${describeFault(answer)}`);
    const executables = withPrintedFigures(answer.executables, answer.chatter);
    store?.write(key, executables);
    return executables;
  }

  private async ask(request: Request): Promise<Answer> {
    this.idle = this.idle.filter(({ isAlive }) => isAlive);
    const host = this.idle.pop() ?? new DriverProcess(this.launch, this.options.limits);
    const answer = await host.ask(request);
    this.idle.push(host);
    return answer;
  }
}

function digest(...facts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(facts)).digest('hex');
}
