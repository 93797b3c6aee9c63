import { type StatisticsOptions, statistics } from '../../api/statistics.ts';
import type { ShaderStatistics } from '../../stats/metrics.ts';
import { readSource } from '../files.ts';
import type { Job } from './job.ts';

export interface StatisticsJob extends Job {
  /** What the run file calls it. Messages give its path. */
  readonly name: string;
  readonly options: StatisticsOptions;
}

export async function measureFile(
  { source, name, options }: StatisticsJob,
  log: (message: string) => void,
): Promise<ShaderStatistics[]> {
  const { input } = await readSource(source);
  const { shaders, warnings } = statistics(input, { ...options, file: source.name });
  for (const warning of warnings) log(`${source.name}: warning: ${warning}`);
  return shaders.map((shader) => ({ ...shader, file: name }));
}
