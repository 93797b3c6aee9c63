import { type ShaderStatistics, statistics } from '../../src/index.ts';
import type { Run } from './run.ts';

/** One for each entry point. */
export interface Figures {
  /** A target's model can only estimate what its own pipeline has made, so a target has none. */
  readonly before?: readonly ShaderStatistics[];
  readonly after: readonly ShaderStatistics[];
}

export function figuresOf({ input, file, output, settings }: Run): Figures {
  const { target, floatMode } = settings;
  if (target !== '') return { after: statistics(input, { file, target, floatMode }).shaders };
  return {
    before: statistics(input, { file, optimize: false }).shaders,
    after: statistics(output, {
      file: settings.output.toLowerCase().endsWith('glsl') ? file : undefined,
      optimize: false,
    }).shaders,
  };
}
