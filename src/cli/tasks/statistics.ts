import { type StatisticsOptions, statistics } from '../../api/statistics.ts';
import type { ShaderStatistics } from '../../stats/metrics.ts';
import { locating, readSource, surroundingsOf } from '../files.ts';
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
  const loaded = await readSource(source);
  const all = { ...options, ...surroundingsOf(loaded), file: source.name };
  const { shaders, warnings } = locating([loaded], () => statistics(loaded.input, all));
  for (const warning of warnings) log(`${source.name}: warning: ${warning}`);
  return shaders.map((shader) => ({ ...shader, file: name }));
}
