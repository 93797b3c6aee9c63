/** All that a thread of the single executable runs: Tinypool's side of it, and the tasks, for that to find. */
// By its path, since the package does not export it.
import '../../../node_modules/tinypool/dist/entry/worker.js';
import { runTasks } from '../worker.ts';

Object.assign(globalThis, { runTasks });
