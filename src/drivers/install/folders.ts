/** Where Debian's packages are unpacked, and what lies where among them. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Gpu } from '../gpus.ts';

export type Architecture = 'amd64' | 'arm64';

const ARCHITECTURES: Partial<Record<string, Architecture>> = { x64: 'amd64', arm64: 'arm64' };
const LAYOUTS = {
  amd64: { triplet: 'x86_64-linux-gnu', loader: 'ld-linux-x86-64.so.2' },
  arm64: { triplet: 'aarch64-linux-gnu', loader: 'ld-linux-aarch64.so.1' },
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
    return join(this.root, 'usr/lib', LAYOUTS[this.architecture].triplet);
  }

  /** The packages need their own C library, which is newer than many systems'. */
  get loader(): string {
    return join(this.libraries, LAYOUTS[this.architecture].loader);
  }

  driverOf({ driver }: Gpu): string {
    return join(this.libraries, `libvulkan_${driver}.so`);
  }

  shimOf({ shim }: Pick<Gpu, 'shim'>): string {
    return join(this.libraries, `lib${shim}_noop_drm_shim.so`);
  }

  has(gpu: Gpu): boolean {
    return existsSync(this.driverOf(gpu)) && existsSync(this.shimOf(gpu));
  }
}
