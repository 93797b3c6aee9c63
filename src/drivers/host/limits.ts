/**
 * Watches a driver that works on another thread, which needs nothing of the operating system that Node lacks.
 * The limit is on CPU time, so that a busy machine gives the same answers as an idle one.
 */
import type { Settings } from '../protocol.ts';

const WATCH_MILLISECONDS = 200;
/** A driver with less than this share of a processor is not waiting for one, but for something that will not come. */
const IDLE_SHARE = 0.01;
const LEAST_IDLE_SECONDS = 5;

export function withinLimits<Result>({ seconds, megabytes }: Settings, work: () => Promise<Result>): Promise<Result> {
  const idleSeconds = Math.max(seconds, LEAST_IDLE_SECONDS);
  const start = clocks();
  let lastBusy = start;
  const excess = (): string | undefined => {
    const now = clocks();
    if (now.cpu - lastBusy.cpu > idleSeconds * IDLE_SHARE) lastBusy = now;
    if (now.cpu - start.cpu > seconds) return `stopped after ${seconds} s of CPU time`;
    if (now.wall - lastBusy.wall > idleSeconds) return `stopped after ${idleSeconds} s of doing nothing`;
    return megabytesInUse() > megabytes ? `stopped at over ${megabytes} MB of memory` : undefined;
  };
  return new Promise((resolve, reject) => {
    const result = work();
    const timer = setInterval(() => {
      const fault = excess();
      if (fault !== undefined) reject(new Error(fault));
    }, WATCH_MILLISECONDS);
    result.then(resolve, reject).finally(() => clearInterval(timer));
  });
}

export function megabytesInUse(): number {
  return process.memoryUsage.rss() / 2 ** 20;
}

function clocks(): { cpu: number; wall: number } {
  const { user, system } = process.cpuUsage();
  return { cpu: (user + system) / 1e6, wall: process.uptime() };
}
