/**
 * Repeats five of Mesa's shader-db experiments on a folder of SPIR-V, with `stats` and `report`.
 *
 *     npm run bench:experiments -- DIR [--jobs N]
 */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { filesOf } from '../src/cli/paths.ts';
import { isSpirv, readSpirv, writeSpirv } from '../src/formats/spirv/index.ts';
import { optimize } from '../src/index.ts';
import { F32 } from '../src/ir/types.ts';
import { Flag } from '../src/ir/value.ts';
import { walkModule } from '../src/ir/walk.ts';
import { CLI } from './run.ts';

interface Experiment {
  readonly title: string;
  readonly target: string;
  /** The flags that take away what is being tried. */
  readonly without: readonly string[];
  readonly isMediump?: boolean;
}

const V3D_PASSES = [
  ...['split-array-vars', 'shrink-vec-array-vars', 'deref', 'find-array-copies', 'copy-prop-vars', 'dead-write-vars'],
  ...['combine-stores', 'remove-dead-variables', 'idiv-const', 'intrinsics', 'undef', 'lower-alu'],
  ...['peephole-select', 'simplify-if', 'conditional-discard', 'trivial-continues'],
];

const EXPERIMENTS: readonly Experiment[] = [
  { title: 'v3d gains its passes', target: 'v3d', without: ['--skip-passes', V3D_PASSES.join()] },
  { title: 'Intel gains combine-stores', target: 'intel', without: ['--skip-passes', 'combine-stores'] },
  { title: 'Mediump gains phi-precision', target: 'agx', without: ['--skip-passes', 'phi-precision'], isMediump: true },
  { title: 'radeonsi fills undef with NaN', target: 'radeonsi', without: ['--target-options', 'undefToNan=false'] },
  { title: 'agx inverts ifs', target: 'agx', without: ['--target-options', 'invertIfs=false'] },
];

const { values, positionals } = parseArgs({ allowPositionals: true, options: { jobs: { type: 'string' } } });
if (positionals.length !== 1) throw new Error('give one folder of SPIR-V');
const [corpus] = positionals;
const jobs = values.jobs === undefined ? [] : ['--jobs', values.jobs];
const scratch = mkdtempSync(join(tmpdir(), 'burnish-experiments-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

for (const [index, { title, target, without, isMediump }] of EXPERIMENTS.entries()) {
  console.log(`\n## ${title}\n`);
  const folder = isMediump ? mediumpShaders() : corpus;
  const before = measure(folder, ['--target', target, ...without], `${index}-before.txt`);
  const after = measure(folder, ['--target', target], `${index}-after.txt`);
  const format = target === 'radeonsi' ? ['--format', 'radeonsi'] : [];
  spawnSync(process.execPath, [CLI, 'report', before, after, '--summary-only', ...format], { stdio: 'inherit' });
}

/** Shaders that the target refuses are left out, and counted in the line that is printed. */
function measure(folder: string, flags: readonly string[], name: string): string {
  const run = join(scratch, name);
  const command = ['--max-old-space-size=2000', CLI, 'stats', folder, ...flags, ...jobs, '-o', run];
  const { stderr } = spawnSync(process.execPath, command, { encoding: 'utf8', maxBuffer: 2 ** 28 });
  if (!existsSync(run)) throw new Error(stderr);
  console.log(stderr.match(/^measured .*/m)?.[0] ?? stderr);
  return run;
}

/**
 * The fragment shaders, as if each began with `precision mediump float`. They are narrowed before
 * their variables become values, as in Mesa, so their phis come out 32 bits wide.
 */
function mediumpShaders(): string {
  const folder = join(scratch, 'mediump');
  for (const { input, name } of filesOf([corpus])) {
    const bytes = readFileSync(input);
    const module = isSpirv(bytes) ? readSpirv(bytes) : undefined;
    if (module?.entryPoints[0]?.stage !== 'Fragment') continue;
    walkModule(module, (inst) => {
      if (inst.type.scalar === F32) inst.flags |= Flag.Relaxed;
    });
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), optimize(writeSpirv(module), { passes: 'mediump', floatMode: 'fast' }).output);
  }
  return folder;
}
