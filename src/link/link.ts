/** Optimizes the stages of a pipeline together. */
import { obstacleIn, shrinkBoundary } from './boundary.ts';
import { checkMatch } from './match.ts';
import type { Stage } from './stages.ts';

export interface Linker<S extends Stage> {
  /** Runs the passes on one stage. */
  optimize(stage: S): void;
  warn(message: string): void;
}

/**
 * `stages` are in pipeline order. Going from the last back takes dead cells through the whole
 * pipeline in one round; a constant moves forward one stage a round. Every change takes a cell out
 * of an interface or cuts a variable, so the rounds end.
 */
export function linkStages<S extends Stage>(stages: readonly S[], { optimize, warn }: Linker<S>): void {
  for (const stage of stages) optimize(stage);
  const boundaries: [S, S][] = [];
  for (let index = 1; index < stages.length; index++) {
    const [producer, consumer] = [stages[index - 1], stages[index]];
    const [inProducer, inConsumer] = [obstacleIn(producer, 'out'), obstacleIn(consumer, 'in')];
    if (inProducer === undefined && inConsumer === undefined) {
      checkMatch(producer, consumer);
      boundaries.unshift([producer, consumer]);
    } else {
      const reason = inProducer === undefined ? `${consumer.file} ${inConsumer}` : `${producer.file} ${inProducer}`;
      warn(`the varyings from ${producer.file} to ${consumer.file} are neither checked nor changed: ${reason}`);
    }
  }
  for (let progress = true; progress; ) {
    progress = false;
    for (const [producer, consumer] of boundaries) {
      for (const stage of shrinkBoundary(producer, consumer)) {
        optimize(stage === producer ? producer : consumer);
        progress = true;
      }
    }
  }
}
