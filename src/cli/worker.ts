/** What a thread of the pool loads. */
import { launch } from './launch.ts';
import type { Outcome, Parcel } from './tasks/index.ts';

let { program, saveBytecode } = launch('opt');

export async function runTasks(parcel: Parcel): Promise<Outcome<unknown>[]> {
  const outcomes = await program.runTasks(parcel);
  saveBytecode?.();
  saveBytecode = undefined;
  return outcomes;
}
