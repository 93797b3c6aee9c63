/** Unpacks Mesa's drivers in the user's cache. They appear there whole, by a rename, or not at all. */
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describeError } from '../../node/errors.ts';
import { Apt, debianArchive } from './apt.ts';
import { type Architecture, Tree } from './folders.ts';
import { Workshop } from './workshop.ts';

const PACKAGES = ['mesa-vulkan-drivers', 'mesa-drm-shim'];
/** Of no use to a compiler. */
const BALLAST = ['usr/share/doc', 'usr/share/man', 'usr/share/locale'];

export interface InstallOptions {
  /** The path of `i915-shim.c`. */
  readonly intelShim: string;
  /** Of Debian's archive. The default is the one among the system's sources. */
  readonly mirror?: string;
  /** Fetch again what is there already. */
  readonly update?: boolean;
  readonly signal: AbortSignal;
  log(message: string): void;
}

export async function install(tree: Tree, own: Architecture, options: InstallOptions): Promise<void> {
  mkdirSync(dirname(tree.root), { recursive: true });
  const folder = mkdtempSync(`${tree.root}.partial-`);
  try {
    const workshop = new Workshop(folder, options.signal);
    if (options.update || !existsSync(tree.root)) {
      const fresh = new Tree(join(folder, 'fresh'), tree.architecture);
      await unpackMesa(fresh, own, workshop, options);
      if (existsSync(tree.root)) renameSync(tree.root, join(folder, 'old'));
      renameSync(fresh.root, tree.root);
    }
    if (!tree.isEmulated) await buildIntelShim(tree, workshop, options);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function unpackMesa(tree: Tree, own: Architecture, workshop: Workshop, { mirror, log }: InstallOptions) {
  const archive = await debianArchive(workshop, own, mirror);
  log(`Fetching Debian's packages of Mesa for ${tree.architecture}`);
  const apt = await Apt.open(workshop, tree.architecture, archive);
  const packages = await apt.fetch(await apt.withDependencies(PACKAGES));
  log(`Unpacking ${packages.length} packages`);
  await workshop.unpack(packages, tree.root);
  for (const name of BALLAST) rmSync(join(tree.root, name), { recursive: true, force: true });
}

/** Debian has no shim for Intel. The other drivers do without a C compiler. */
async function buildIntelShim(tree: Tree, workshop: Workshop, { intelShim, signal, log }: InstallOptions) {
  const shim = tree.shimOf({ shim: 'i915' });
  if (existsSync(shim)) return;
  const built = join(workshop.newFolder(), 'shim.so');
  try {
    await workshop.run('cc', ['-shared', '-fPIC', '-O1', intelShim, '-o', built]);
    renameSync(built, shim);
  } catch (error) {
    signal.throwIfAborted();
    log(`warning: intel needs a C compiler, such as gcc, and then this command again: ${describeError(error)}`);
  }
}
