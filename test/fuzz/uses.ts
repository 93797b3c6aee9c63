/** What a user can do with one shader. */

import { optionsSuiting } from '../../src/compile/format-options.ts';
import { optimize, type Shader, statistics, verify } from '../../src/index.ts';
import { TARGET_NAMES } from '../../src/targets/index.ts';

type Use = (shader: Shader, file: string) => unknown;

export const USES: Record<string, Use> = {
  '-O to SPIR-V': (shader, file) => optimize(shader, { file, to: 'spirv' }),
  '-Os to SPIR-V': (shader, file) => optimize(shader, { file, passes: '-Os', to: 'spirv' }),
  '-O to WGSL': (shader, file) => optimize(shader, { file, to: 'wgsl' }),
  'minified WGSL': (shader, file) => optimize(shader, { file, passes: '-Os', to: 'wgsl', minify: true }),
  'minified in its own format': (shader, file) =>
    optimize(shader, optionsSuiting(shader, { file, passes: '-Os', minify: true, final: true })),
  'IR text': (shader, file) => optimize(shader, { file, passes: '', to: 'ir' }),
  statistics: (shader, file) => statistics(shader, { file }),
  verify: (shader, file) => verify(shader, optimize(shader, { file }).output, { beforeFile: file, afterFile: file }),
  ...Object.fromEntries(
    TARGET_NAMES.map((target): [string, Use] => [target, (shader, file) => statistics(shader, { file, target })]),
  ),
};
