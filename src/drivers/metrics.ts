/** From a driver's statistics to the metrics of a run file. */
import { figuresByKey, readRun } from '../stats/read-run.ts';
import type { Metrics } from '../targets/target.ts';
import { GPUS, type Reading } from './gpus.ts';
import type { Executable, PipelineStage } from './protocol.ts';

type Statistics = Executable['statistics'];

const PRINTED_STAGES: Partial<Record<PipelineStage, string>> = {
  Vertex: 'VERTEX',
  Geometry: 'GEOMETRY',
  Fragment: 'FRAGMENT',
  GLCompute: 'COMPUTE',
};

/** Of a stage's first executable: on Intel the narrowest, and on a tiler the one that shades and does not bin. */
export function metricsOf([{ statistics }, second]: readonly Executable[]): Metrics {
  // The names tell the driver, however it was found.
  const gpu = GPUS.find(({ metrics }) => Object.values(metrics).every((one) => !Number.isNaN(read(one, statistics))));
  if (gpu === undefined) return asNamedByDriver(statistics);
  const metrics = Object.fromEntries(Object.entries(gpu.metrics).map(([name, one]) => [name, read(one, statistics)]));
  if (gpu.splitsStages && second !== undefined)
    metrics.instructions += read(gpu.metrics.instructions, second.statistics);
  return metrics;
}

/** Adds what a driver printed for shader-db. It prints a line for each try, and keeps the last. */
export function withPrintedFigures(executables: readonly Executable[], chatter: readonly string[]): Executable[] {
  return executables.map((executable) => {
    const mark = ` MESA_SHADER_${PRINTED_STAGES[executable.stages[0]]} shader: `;
    const line = chatter.findLast((one) => one.includes(mark));
    if (line === undefined) return executable;
    const [printed] = figuresByKey(readRun(`pipeline - stage shader: ${line.split(mark)[1]}`)).values();
    return { ...executable, statistics: { ...executable.statistics, ...printed } };
  });
}

function read(reading: Reading, statistics: Statistics): number {
  const names = typeof reading === 'string' ? [reading] : reading.sumOf;
  return names.reduce((sum, name) => sum + statistics[name], 0);
}

/** All but hashes, which change with everything and measure nothing. */
function asNamedByDriver(statistics: Statistics): Metrics {
  const figures = Object.entries(statistics).filter(([name, value]) => !/hash/i.test(name) && value >= 0);
  const spelled = (name: string): string => (name.toLowerCase().match(/[a-z\d]+/g) ?? ['unnamed']).join('-');
  return Object.fromEntries(figures.map(([name, value]) => [spelled(name), value]));
}
