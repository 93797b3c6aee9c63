import { install, versionOf } from './install.ts';

/** Releases from these on know Vulkan 1.4. */
const SPIRV_TOOLS_YEAR = 2025;
const GLSLANG_MAJOR = 15;

/** Sees to it that Khronos's SPIRV-Tools and glslang are on this process's PATH, or throws. */
export function setup(): void {
  if (areAtLeast(SPIRV_TOOLS_YEAR, GLSLANG_MAJOR)) return;
  install({
    name: 'khronos',
    programs: ['spirv-val', 'glslangValidator'],
    condaPackages: [`spirv-tools>=${SPIRV_TOOLS_YEAR}`, `glslang>=${GLSLANG_MAJOR}`],
    debianPackages: ['spirv-tools', 'glslang-tools'],
  });
  if (areAtLeast(SPIRV_TOOLS_YEAR, GLSLANG_MAJOR)) return;
  if (!areAtLeast(1, 1)) {
    throw new Error(
      'SPIRV-Tools and glslang are missing, and neither micromamba nor apt-get could fetch them. ' +
        'Put spirv-val and glslangValidator on PATH (the Vulkan SDK has both), or install micromamba.',
    );
  }
  console.warn(`SPIRV-Tools before ${SPIRV_TOOLS_YEAR} or glslang before ${GLSLANG_MAJOR} may fail on newer features.`);
}

function areAtLeast(spirvToolsYear: number, glslangMajor: number): boolean {
  return (
    (versionOf('spirv-val', /SPIRV-Tools v?(\d+)/) ?? 0) >= spirvToolsYear &&
    (versionOf('glslangValidator', /Glslang Version: \d+:(\d+)/) ?? 0) >= glslangMajor
  );
}
