/** Fetches native programs into the ignored `.tools`, for the tests and benchmarks. The product needs none. */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const TOOLS = fileURLToPath(new URL('../.tools', import.meta.url));

export interface Toolset {
  /** Its folder under `.tools`. */
  readonly name: string;
  readonly programs: readonly string[];
  readonly condaPackages?: readonly string[];
  /** Only for programs that run without their dependencies being installed. */
  readonly debianPackages?: readonly string[];
}

/** Puts the programs first on this process's PATH: conda-forge's, else Debian's. Does nothing if neither can be had. */
export function install(toolset: Toolset): void {
  const { condaPackages, debianPackages } = toolset;
  const conda = join(TOOLS, toolset.name, 'conda');
  const debian = join(TOOLS, toolset.name, 'debian');
  const sources = [
    { folder: join(conda, 'bin'), fetch: () => condaPackages && fromCondaForge(condaPackages, conda) },
    { folder: join(debian, 'usr/bin'), fetch: () => debianPackages && fromDebian(debianPackages, debian) },
  ];
  const source = sources.find(
    ({ folder, fetch }) => toolset.programs.every((program) => existsSync(join(folder, program))) || fetch(),
  );
  if (source !== undefined) process.env.PATH = source.folder + delimiter + process.env.PATH;
}

/** Needs root. For programs that have too many libraries to be unpacked into `.tools`. */
export function installOnSystem(debianPackages: readonly string[]): void {
  succeeds('apt-get', ['-qq', 'update']);
  succeeds('apt-get', ['-qq', 'install', '-y', '--no-install-recommends', ...debianPackages]);
}

/** The number that `pattern` finds in what `program --version` prints. */
export function versionOf(program: string, pattern: RegExp): number | undefined {
  const match = spawnSync(program, ['--version'], { encoding: 'utf8' }).stdout?.match(pattern);
  return match ? Number(match[1]) : undefined;
}

export function fromCondaForge(packages: readonly string[], prefix: string): boolean {
  return succeeds('micromamba', [
    'create',
    '-qy',
    '-p',
    prefix,
    '--override-channels',
    '-c',
    'conda-forge',
    ...packages,
  ]);
}

/** Unpacks the packages without installing them, which needs no root. */
function fromDebian(packages: readonly string[], prefix: string): boolean {
  mkdirSync(prefix, { recursive: true });
  const download = (): boolean => succeeds('apt-get', ['download', ...packages], prefix);
  if (!download() && !(succeeds('apt-get', ['update']) && download())) return false;
  const archives = readdirSync(prefix).filter((name) => name.endsWith('.deb'));
  return archives.every((name) => succeeds('dpkg-deb', ['--extract', name, '.'], prefix));
}

function succeeds(program: string, args: string[], cwd?: string): boolean {
  return spawnSync(program, args, { cwd, stdio: ['ignore', 'inherit', 'inherit'] }).status === 0;
}
