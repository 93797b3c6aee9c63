import { install, installOnSystem, versionOf } from './install.ts';

/** Sees to it that CMake and Ninja, which the manual's recipe is tested with, are on this process's PATH. */
export function setup(): void {
  if (arePresent()) return;
  install({ name: 'cmake', programs: ['cmake', 'ninja'], condaPackages: ['cmake', 'ninja'] });
  if (!arePresent()) installOnSystem(['cmake', 'ninja-build']);
  if (!arePresent()) console.warn('CMake and Ninja are missing, and neither micromamba nor apt-get could fetch them.');
}

function arePresent(): boolean {
  return ['cmake', 'ninja'].every((program) => versionOf(program, /(\d+)\./) !== undefined);
}
