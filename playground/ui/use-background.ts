import { useLayoutEffect, useState } from 'preact/hooks';
import type { Background, Task } from '../workers/background.ts';
import { type Problem, problemOf } from '../workers/outcome.ts';

export interface Progress<T> {
  /** The last that any task gave. It is the present task's only if `isFresh`. */
  readonly value: T | undefined;
  readonly isFresh: boolean;
  /** Of the last task that ended. */
  readonly problem: Problem | undefined;
  readonly isBusy: boolean;
  /** The present task has ended, well or badly. */
  readonly isDone: boolean;
}

/** Runs `task` after `delay` ms, and again whenever it is another function. What an older one gives is dropped. */
export function useBackground<Api, T>(
  background: Background<Api>,
  task: Task<Api, T> | undefined,
  delay = 0,
): Progress<T> {
  const [last, setLast] = useState<{ task?: unknown; value?: T; problem?: Problem }>({});

  // A plain effect ends only after the next paint, and the older task could answer before that.
  useLayoutEffect(() => {
    if (task === undefined) return;
    const wanted = new AbortController();
    const timer = setTimeout(async () => {
      const outcome = await background.run(task, wanted.signal).catch((error) => ({ problem: problemOf(error) }));
      if (!wanted.signal.aborted) setLast(({ value }) => ({ task, value, ...outcome }));
    }, delay);
    return () => {
      clearTimeout(timer);
      wanted.abort();
    };
  }, [task]);

  const isDone = task !== undefined && last.task === task;
  const { value, problem } = last;
  return { value, problem, isDone, isFresh: isDone && problem === undefined, isBusy: task !== undefined && !isDone };
}
