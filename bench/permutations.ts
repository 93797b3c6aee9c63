/** `burnish build` on a manifest of Vulkan GLSL, against a run of glslc for each variant, with and without its optimizer. */
import { join } from 'node:path';
import { program } from 'commander';
import { findGlslc } from '../scripts/shaderc.ts';
import { Manifest } from '../src/cli/build/manifest.ts';
import { type Variant, variantsOf } from '../src/cli/build/variants.ts';
import { CLI, type Cost, givenPath, MAX_KILOBYTES, measure, PEER_SECONDS, prepare } from './run.ts';
import { printTable, ratio } from './table.ts';

program.argument('<manifest>').parse();
const manifest = givenPath(program.args[0]);
const scratch = prepare();
const glslc = findGlslc();
const variants = variantsOf(new Manifest(manifest), scratch, {});

const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;

function commandFor(
  { input, glsl: { stage, targetEnv, define = {}, includeDir = [] } }: Variant,
  level: string,
): string {
  const flags = [
    ...(stage === undefined ? [] : [`-fshader-stage=${stage}`]),
    ...(targetEnv === undefined ? [] : [`--target-env=${targetEnv}`]),
    ...Object.entries(define).map(([name, value]) => `-D${name}=${value}`),
    ...includeDir.map((folder) => `-I${folder}`),
  ];
  return [glslc, level, ...flags, input, '-o', join(scratch, 'peer.spv')].map(quoted).join(' ');
}

function runGlslc(level: string): Cost {
  const commands = variants.map((variant) => commandFor(variant, level));
  return measure(
    ['sh', '-e'],
    scratch,
    [`ulimit -t ${PEER_SECONDS}; ulimit -v ${MAX_KILOBYTES}`, ...commands, ''].join('\n'),
  );
}

const build = (): Cost =>
  measure([process.execPath, CLI, 'build', manifest, '-o', join(scratch, 'out'), '--glslang', glslc], scratch);

const runs: [string, Cost][] = [
  ['glslc -O0', runGlslc('-O0')],
  ['glslc -O', runGlslc('-O')],
  ['burnish build', build()],
  ['again, with nothing to do', build()],
];
if (runs.some(([, cost]) => !cost.succeeded)) process.exitCode = 1;
printTable(
  `CPU seconds for ${variants.length} variants`,
  ['', 'seconds', 'against glslc -O0'],
  runs.map(([name, { cpuSeconds }]) => [name, cpuSeconds.toFixed(2), ratio(cpuSeconds, runs[0][1].cpuSeconds)]),
);
