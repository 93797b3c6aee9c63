/** A fresh folder for each test, and the built CLI run inside it. */
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(ROOT, manifest.bin.burnish);
export const EXAMPLE = readFileSync(join(ROOT, 'examples/lighting.frag.spv'));

export function sandbox(files: Record<string, Uint8Array | string> = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'burnish-cli-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = (name) => join(folder, name);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
  }
  const spawn = (program, args, input) => {
    const { status, stdout, stderr } = spawnSync(program, args, {
      cwd: folder,
      input,
      timeout: 100_000,
      maxBuffer: 1 << 28,
    });
    return { status, bytes: stdout, stdout: stdout.toString(), stderr: stderr.toString() };
  };
  return {
    path,
    read: (name) => readFileSync(path(name)),
    /** Every file under a folder, hidden ones too. */
    list: (name = '.') =>
      readdirSync(path(name), { recursive: true })
        .filter((entry) => statSync(join(path(name), entry)).isFile())
        .sort(),
    /** A string is split at its spaces. */
    burnish: (args: string | string[], input?) =>
      spawn(process.execPath, [CLI, ...(typeof args === 'string' ? args.split(' ') : args)], input),
    /** A script in which `burnish` is the CLI. */
    shell: (script: string) => spawn('bash', ['-c', `burnish() { "$0" "${CLI}" "$@"; }; ${script}`, process.execPath]),
  };
}
