import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fromCondaForge, installOnSystem, TOOLS, versionOf } from './install.ts';

/** Shaderc's glslc, fetched if need be. It is not put on PATH, since it comes with Khronos's tools of its own. */
export function findGlslc(): string {
  const isOnPath = (): boolean => versionOf('glslc', /(\d+)\./) !== undefined;
  if (isOnPath()) return 'glslc';
  const prefix = join(TOOLS, 'shaderc');
  const program = join(prefix, 'bin/glslc');
  if (existsSync(program) || fromCondaForge(['shaderc'], prefix)) return program;
  installOnSystem(['glslc']);
  if (isOnPath()) return 'glslc';
  throw new Error('glslc is missing, and neither micromamba nor apt-get could fetch it.');
}
