import { readShader } from '../../src/compile/compile.ts';
import { FULL_KIT } from '../../src/compile/kits/full.ts';
import { formatOf } from '../../src/formats/detect.ts';
import * as Op from '../../src/ir/ops/index.ts';
import { walkModule } from '../../src/ir/walk.ts';
import type { Scene } from '../picture/scene.ts';
import { webGlSetupOf } from '../picture/setup-webgl.ts';
import { webGpuSetupOf } from '../picture/setup-webgpu.ts';
import { OUTPUT_FORMATS } from '../session/languages.ts';
import { problemOf } from './outcome.ts';
import type { Run } from './run.ts';

const UNSUITED = 'There is a picture only for a fragment shader in WGSL or WebGL’s GLSL.';

/** Of the first fragment shader. If there is nothing to draw, a sentence that says why. */
export function sceneOf({ input, file, output, settings }: Run): Scene | string {
  const from = formatOf(input, file);
  if (typeof input !== 'string' || from === 'ir') return UNSUITED;
  try {
    const module = readShader(FULL_KIT, input, { file });
    const entry = module.entryPoints.find(({ stage }) => stage === 'Fragment');
    if (entry === undefined) return UNSUITED;
    if (settings.target !== '' || OUTPUT_FORMATS[settings.output].to !== from)
      return 'There is a picture only while the output is in the input’s language.';
    let hasLoops = false;
    walkModule(module, ({ op }) => {
      hasLoops ||= op === Op.Loop;
    });
    const setup = from === 'wgsl' ? webGpuSetupOf(module, entry) : webGlSetupOf(module);
    return { shaders: { input, output: output as string }, setup, hasLoops };
  } catch (error) {
    return `This shader cannot be drawn: ${problemOf(error).reason}.`;
  }
}
