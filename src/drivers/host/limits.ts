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
  const start = cpuSeconds();
  let lastBusy = start;
  // By the clock, a run that was suspended for a while would look idle.
  let idleLooks = 0;
  const excess = (): string | undefined => {
    const now = cpuSeconds();
    idleLooks++;
    if (now - lastBusy > idleSeconds * IDLE_SHARE) [lastBusy, idleLooks] = [now, 0];
    if (now - start > seconds) return `stopped after ${seconds} s of CPU time`;
    if (idleLooks * WATCH_MILLISECONDS > idleSeconds * 1000) return `stopped after ${idleSeconds} s of doing nothing`;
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

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}
