/** Compiles what is asked, one pipeline at a time. */
import { createInterface } from 'node:readline';
import koffi from 'koffi';
import type { Reply, Request, Settings } from '../protocol.ts';
import { Device } from './device.ts';
import { executablesOf } from './executables.ts';
import { megabytesInUse, withinLimits } from './limits.ts';
import { createPipeline } from './pipeline.ts';

/** Compilers recurse, and koffi calls them on a stack of its own. This is the largest that it allows. */
const STACK_BYTES = 16 * 2 ** 20;
/** The share of the memory that may stay in use between pipelines. */
const SPENT_SHARE = 0.25;

export async function serve(settings: Settings, reply: (reply: Reply) => void): Promise<void> {
  koffi.config({ ...koffi.config(), sync_stack_size: STACK_BYTES, async_stack_size: STACK_BYTES });
  const device = new Device(settings);
  reply({ identity: device.identity });
  // Burnish is gone. `exit` would wait for a driver that hangs.
  process.stdin.once('end', () => process.kill(process.pid, 'SIGKILL'));
  for await (const line of createInterface({ input: process.stdin })) {
    const request: Request = JSON.parse(line);
    const pipeline = await withinLimits(settings, () => createPipeline(device, request));
    const executables = executablesOf(device, pipeline, request.wantsAssembly);
    device.destroyObjects();
    reply({ executables, isSpent: megabytesInUse() > settings.megabytes * SPENT_SHARE });
  }
}
