/** Unpacks Mesa's drivers in the user's cache. They appear there whole, by a rename, or not at all. */
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { makeTemporaryFolder } from '../../node/temporary.ts';
import type { Gpu } from '../gpus.ts';
import { Apt, type Archive, debianArchive } from './apt.ts';
import { type Architecture, Tree } from './folders.ts';
import { Workshop } from './workshop.ts';

/** `tcc`, a C compiler of under a megabyte, builds the shims that Debian lacks. */
const PACKAGES = ['mesa-vulkan-drivers', 'mesa-drm-shim', 'tcc'];
/** Of no use to a compiler. */
const BALLAST = ['usr/share/man', 'usr/share/locale'];

export interface InstallOptions {
  /** The folder of the shims' sources. */
  readonly shims: string;
  /** The version that Burnish has. */
  readonly koffi: string;
  /** Of Debian's archive. The default is the one among the system's sources. */
  readonly mirror?: string;
  /** Fetch again what is there already. */
  readonly update?: boolean;
  readonly signal: AbortSignal;
  log(message: string): void;
}

/** Also where a part of what `gpus` need has been deleted. */
export async function install(
  tree: Tree,
  gpus: readonly Gpu[],
  own: Architecture,
  options: InstallOptions,
): Promise<void> {
  const needsMesa = options.update || !gpus.every((gpu) => tree.has(gpu));
  mkdirSync(dirname(tree.root), { recursive: true });
  const folder = makeTemporaryFolder(dirname(tree.root), hostname());
  try {
    const workshop = new Workshop(folder, options.signal);
    if (needsMesa) {
      const fresh = new Tree(join(folder, 'fresh'), tree.architecture);
      await unpackMesa(fresh, own, workshop, options);
      replace(tree.root, fresh.root, folder);
    }
    if (!tree.hasKoffi(options.koffi)) await unpackKoffi(tree, workshop, options.koffi);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function unpackMesa(tree: Tree, own: Architecture, workshop: Workshop, options: InstallOptions): Promise<void> {
  const { mirror, shims, log } = options;
  const archive = await debianArchive(workshop, own, mirror);
  log(`Fetching Debian's packages of Mesa for ${tree.architecture}`);
  const apt = await Apt.open(workshop, tree.architecture, archive);
  const packages = await apt.fetch(await apt.withDependencies(tree.isEmulated ? [...PACKAGES, 'nodejs'] : PACKAGES));
  log(`Unpacking ${packages.length} packages`);
  await workshop.unpack(packages, tree.root);
  for (const name of BALLAST) rmSync(join(tree.root, name), { recursive: true, force: true });
  if (tree.isEmulated) {
    log('Fetching QEMU');
    await unpackEmulator(tree, own, workshop, archive);
  }
  const [program, ...args] = [...tree.runner(), join(tree.root, 'usr/bin/tcc'), '-shared', '-nostdinc', '-nostdlib'];
  for (const name of readdirSync(shims).filter((file) => file.endsWith('.c')))
    await workshop.run(program, [...args, join(shims, name), '-o', tree.shimOf(basename(name, '.c'))]);
}

/** Its programs are linked statically, so one file is all that it takes. */
async function unpackEmulator(tree: Tree, own: Architecture, workshop: Workshop, archive: Archive): Promise<void> {
  const all = new Tree(workshop.newFolder(), tree.architecture);
  await workshop.unpack(await (await Apt.open(workshop, own, archive)).fetch(['qemu-user']), all.root);
  renameSync(all.emulator, tree.emulator);
}

/** npm installs koffi's binary only for the machine's own processor. */
async function unpackKoffi(tree: Tree, workshop: Workshop, version: string): Promise<void> {
  const folder = workshop.newFolder();
  const flags = ['--loglevel=error', `--cache=${workshop.newFolder()}`];
  const archive = await workshop.run('npm', ['pack', ...flags, `${tree.koffiPackage}@${version}`], folder);
  await workshop.run('tar', ['-xzf', archive.trim()], folder);
  replace(join(tree.nodeModulesFor(version), tree.koffiPackage), join(folder, 'package'), folder);
}

function replace(path: string, fresh: string, bin: string): void {
  mkdirSync(dirname(path), { recursive: true });
  if (existsSync(path)) renameSync(path, join(bin, 'old'));
  renameSync(fresh, path);
}
