/** Finds or installs Khronos's SPIRV-Tools and glslang, which the tests and benchmarks need and the product does not. */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const TOOLS = fileURLToPath(new URL('../.tools', import.meta.url));
const CONDA = join(TOOLS, 'conda');
const DEBIAN = join(TOOLS, 'debian');

/** The first releases that know Vulkan 1.4. */
const SPIRV_TOOLS_YEAR = 2025;
const GLSLANG_MAJOR = 15;

/** Puts `spirv-val`, `spirv-as`, `spirv-dis`, `spirv-opt` and `glslangValidator` on this process's PATH, or throws. */
export function setup(): void {
  if (areRecent()) return;
  const folder = fromCondaForge() ?? fromDebian();
  if (folder !== undefined) process.env.PATH = folder + delimiter + process.env.PATH;
  if (areRecent()) return;
  if (spirvToolsYear() === undefined || glslangMajor() === undefined) {
    throw new Error(
      'SPIRV-Tools and glslang are missing, and neither micromamba nor apt-get could fetch them. ' +
        'Put spirv-val and glslangValidator on PATH (the Vulkan SDK has both), or install micromamba.',
    );
  }
  console.warn(`SPIRV-Tools before ${SPIRV_TOOLS_YEAR} or glslang before ${GLSLANG_MAJOR} may fail on newer features.`);
}

function areRecent(): boolean {
  return (spirvToolsYear() ?? 0) >= SPIRV_TOOLS_YEAR && (glslangMajor() ?? 0) >= GLSLANG_MAJOR;
}

function spirvToolsYear(): number | undefined {
  return versionOf('spirv-val', /SPIRV-Tools v?(\d+)/);
}

function glslangMajor(): number | undefined {
  return versionOf('glslangValidator', /Glslang Version: \d+:(\d+)/);
}

function versionOf(program: string, pattern: RegExp): number | undefined {
  const match = spawnSync(program, ['--version'], { encoding: 'utf8' }).stdout?.match(pattern);
  return match ? Number(match[1]) : undefined;
}

function fromCondaForge(): string | undefined {
  const packages = [`spirv-tools>=${SPIRV_TOOLS_YEAR}`, `glslang>=${GLSLANG_MAJOR}`];
  return installOnce(join(CONDA, 'bin'), () =>
    succeeds('micromamba', ['create', '-qy', '-p', CONDA, '--override-channels', '-c', 'conda-forge', ...packages]),
  );
}

/** Unpacks the packages without installing them, which needs no root. */
function fromDebian(): string | undefined {
  return installOnce(join(DEBIAN, 'usr/bin'), () => {
    mkdirSync(DEBIAN, { recursive: true });
    const download = (): boolean => succeeds('apt-get', ['download', 'spirv-tools', 'glslang-tools'], DEBIAN);
    if (!download() && !(succeeds('apt-get', ['update']) && download())) return false;
    const archives = readdirSync(DEBIAN).filter((name) => name.endsWith('.deb'));
    return archives.every((name) => succeeds('dpkg-deb', ['--extract', name, '.'], DEBIAN));
  });
}

function installOnce(folder: string, install: () => boolean): string | undefined {
  const isInstalled = ['spirv-val', 'glslangValidator'].every((program) => existsSync(join(folder, program)));
  return isInstalled || install() ? folder : undefined;
}

function succeeds(program: string, args: string[], cwd?: string): boolean {
  return spawnSync(program, args, { cwd, stdio: ['ignore', 'inherit', 'inherit'] }).status === 0;
}
