/** What a thread of the pool runs. */
import { type MessagePort, parentPort } from 'node:worker_threads';
import { launch } from './launch.ts';
import type { Parcel } from './tasks/index.ts';

let { program, saveBytecode } = launch('opt');

const port = parentPort as MessagePort;
port.on('message', async (parcel: Parcel) => {
  const outcomes = await program.runTasks(parcel);
  saveBytecode?.();
  saveBytecode = undefined;
  port.postMessage(outcomes);
});
port.postMessage([]);
