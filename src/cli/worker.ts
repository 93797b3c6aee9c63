/** What a thread of the pool loads. */
import { type Outcome, type Request, runTask, type TaskName } from './tasks/index.ts';

export async function runTasks(requests: readonly Request<TaskName>[]): Promise<Outcome<unknown>[]> {
  const outcomes: Outcome<unknown>[] = [];
  for (const request of requests) outcomes.push(await runTask(request));
  return outcomes;
}
