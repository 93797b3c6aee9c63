/** Where Debian's packages are unpacked, and what lies where among them. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Gpu } from '../gpus.ts';

export type Architecture = 'amd64' | 'arm64';

const ARCHITECTURES: Partial<Record<string, Architecture>> = { x64: 'amd64', arm64: 'arm64' };
const LAYOUTS = {
  amd64: { cpu: 'x86_64', loader: 'ld-linux-x86-64.so.2' },
  arm64: { cpu: 'aarch64', loader: 'ld-linux-aarch64.so.1' },
};

/** Undefined where the packages cannot run. */
export const OWN_ARCHITECTURE = process.platform === 'linux' ? ARCHITECTURES[process.arch] : undefined;

/** The packages for one processor. */
export class Tree {
  readonly root: string;
  readonly architecture: Architecture;

  constructor(root: string, architecture: Architecture) {
    this.root = root;
    this.architecture = architecture;
  }

  /** In Burnish's cache. The number is that of this layout. */
  static in(cache: string, architecture: Architecture): Tree {
    return new Tree(join(cache, 'drivers-1', architecture), architecture);
  }

  get isEmulated(): boolean {
    return this.architecture !== OWN_ARCHITECTURE;
  }

  get libraries(): string {
    return join(this.root, 'usr/lib', `${LAYOUTS[this.architecture].cpu}-linux-gnu`);
  }

  get emulator(): string {
    return join(this.root, 'usr/bin', `qemu-${LAYOUTS[this.architecture].cpu}`);
  }

  /** The package of koffi's binary for an emulated Node. */
  get koffiPackage(): string {
    return `@koromix/koffi-linux-${this.architecture}`;
  }

  /** Where that Node looks for it. It must have the version of koffi's script. */
  nodeModulesFor(koffi: string): string {
    return join(this.root, `koffi-${koffi}`);
  }

  hasKoffi(version: string): boolean {
    return !this.isEmulated || existsSync(join(this.nodeModulesFor(version), this.koffiPackage));
  }

  /** The start of a command that runs a program on these packages' C library, which is newer than many systems'. */
  runner(...preloaded: string[]): string[] {
    const loader = join(this.libraries, LAYOUTS[this.architecture].loader);
    // A plain processor, since emulating pointer authentication is slow.
    const emulation = this.isEmulated ? [this.emulator, '-cpu', 'cortex-a72', '-L', this.root] : [];
    const preloading = preloaded.length === 0 ? [] : ['--preload', preloaded.map(shimName).join(':')];
    return [...emulation, loader, '--library-path', this.libraries, ...preloading];
  }

  driverOf({ driver }: Gpu): string {
    return join(this.libraries, `libvulkan_${driver}.so`);
  }

  shimOf(shim: string): string {
    return join(this.libraries, shimName(shim));
  }

  has(gpu: Gpu): boolean {
    return [this.driverOf(gpu), ...gpu.shims.map((shim) => this.shimOf(shim))].every(existsSync);
  }
}

function shimName(shim: string): string {
  return `lib${shim}_noop_drm_shim.so`;
}
