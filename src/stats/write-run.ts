/** Writes run files: shader-db's lines, under comments that shader-db's own scripts pass over. */
import type { Metrics } from '../targets/target.ts';
import type { ShaderStatistics } from './metrics.ts';

export const RUN_VERSION = 1;
export const VERSION_MARK = '# burnish-run ';
export const ESTIMATES_MARK = '# estimates from the model of ';
export const DRIVER_MARK = '# figures from the driver ';

export function writeRun(shaders: readonly ShaderStatistics[]): string {
  const targets = new Set(shaders.flatMap(({ estimatedFor }) => estimatedFor ?? []));
  const lines = [VERSION_MARK + RUN_VERSION, ...[...targets].map((target) => ESTIMATES_MARK + target)];
  for (const driver of new Set(shaders.flatMap(({ compiledBy }) => compiledBy ?? [])))
    lines.push(DRIVER_MARK + escaped(driver));
  for (const { file, stage, metrics } of shaders)
    lines.push(`${escaped(file)} - ${label(stage)} shader: ${fields(metrics)}`);
  return `${lines.join('\n')}\n`;
}

function fields(metrics: Metrics): string {
  const isPaired = 'spills' in metrics && 'fills' in metrics;
  return Object.entries(metrics)
    .flatMap(([name, value]) => {
      if (isPaired && name === 'fills') return [];
      if (isPaired && name === 'spills') return `${value}:${metrics.fills} spills:fills`;
      return `${value} ${name === 'instructions' ? 'inst' : name}`;
    })
    .join(', ');
}

/** An entry point may be called anything, but the last ` - ` of a line ends the file's name. */
function label(stage: string): string {
  return escaped(stage).replaceAll(' -', ' \\x2d');
}

/** A name stays on its line, and cannot steer a terminal. */
export function escaped(name: string): string {
  return name.replace(/\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`);
}
