/** A sandbox with the driver of `mock-driver.c` as `mock.json`, and a cache of its own. */
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { install } from '../../scripts/install.ts';
import { EXAMPLE, ROOT, sandbox } from './sandbox.ts';

export function withMockDriver(files: Record<string, Uint8Array | string>) {
  const box = sandbox({ 'mock.json': '\ufeff{ "ICD": { "library_path": "./mock.so" } }', ...files });
  if (spawnSync('cc', ['--version']).error) install({ name: 'cc', programs: ['cc'], condaPackages: ['c-compiler'] });
  execFileSync('cc', ['-shared', '-fPIC', join(ROOT, 'test/cli/mock-driver.c'), '-o', box.path('mock.so')]);
  return {
    ...box,
    run: (args: string, variables = '') =>
      box.shell(`XDG_CACHE_HOME=$PWD/cache MOCK_LOG=$PWD/log ${variables} burnish ${args}`),
    /** The process of each pipeline that the driver was given. */
    compilations: () => (existsSync(box.path('log')) ? readFileSync(box.path('log'), 'utf8').trim().split('\n') : []),
  };
}

/** The example, with another name of four letters for its entry point. */
export function exampleCalled(name: string): Uint8Array {
  return Buffer.from(EXAMPLE.toString('latin1').replace('main', name), 'latin1');
}
