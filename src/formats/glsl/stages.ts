/** The stages, as glslang and file names spell them. */
export const STAGES = [
  ...(['vert', 'tesc', 'tese', 'geom', 'frag', 'comp'] as const),
  ...(['task', 'mesh', 'rgen', 'rint', 'rahit', 'rchit', 'rmiss', 'rcall'] as const),
] as const;

export type Stage = (typeof STAGES)[number];

/** Of `x.frag` and `x.frag.glsl`. */
export function stageOfName(file: string): Stage | undefined {
  const extension = /\.([a-z]+)$/.exec(withoutGlslExtension(file).toLowerCase())?.[1];
  return STAGES.find((stage) => stage === extension);
}

export function isGlslName(file: string): boolean {
  return withoutGlslExtension(file) !== file || stageOfName(file) !== undefined;
}

export function withoutGlslExtension(file: string): string {
  return file.replace(/\.glsl$/i, '');
}

/** Mesh shading and ray tracing came with SPIR-V 1.4. */
export function oldestVersionFor(stage: Stage): number {
  return STAGES.indexOf(stage) < STAGES.indexOf('task') ? 0x10000 : 0x10400;
}
