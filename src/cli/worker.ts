/** What a thread of the pool loads. */
import { loadProgram } from './launch.ts';

export const { runTasks } = loadProgram('opt', false);
