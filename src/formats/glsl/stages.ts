/** The stages, as glslang and file names spell them. */
export const STAGES = [
  ...(['vert', 'tesc', 'tese', 'geom', 'frag', 'comp'] as const),
  ...(['task', 'mesh', 'rgen', 'rint', 'rahit', 'rchit', 'rmiss', 'rcall'] as const),
] as const;

export type Stage = (typeof STAGES)[number];

const STAGE_ENDING = new RegExp(`\\.(${STAGES.join('|')})(\\.glsl)?$`, 'i');
const GLSL_ENDING = /\.glsl$/i;
/** Other languages use these too, so a folder does not stand for such files. */
const WEBGL_ENDING = /\.[vf]s$/i;

/** Of `x.frag` and `x.frag.glsl`. */
export function stageOfName(file: string): Stage | undefined {
  return STAGE_ENDING.exec(file)?.[1].toLowerCase() as Stage | undefined;
}

export function isGlslName(file: string): boolean {
  return GLSL_ENDING.test(file) || STAGE_ENDING.test(file) || WEBGL_ENDING.test(file);
}

export function withoutGlslExtension(file: string): string {
  return file.replace(GLSL_ENDING, '');
}

/** Mesh shading and ray tracing came with SPIR-V 1.4. */
export function oldestVersionFor(stage: Stage): number {
  return STAGES.indexOf(stage) < STAGES.indexOf('task') ? 0x10000 : 0x10400;
}
