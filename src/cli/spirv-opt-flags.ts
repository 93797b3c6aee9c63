/** `spirv-opt`'s flags in Burnish's terms. They are put in those terms before parsing, and so stay out of `--help`. */
import { wordsIn } from './argument-files.ts';
import { UsageError } from './errors.ts';

/** The release whose flags the table holds. */
export const SPIRV_OPT_VERSION = '2026.4';

/** The flags that stand for it, or what to do instead. */
type Meaning = readonly string[] | { readonly instead: string };

const passes = (...list: string[]): Meaning => [`--passes=${list.join(',')}`];
/** Reading and writing a module does it, or leaves no need for it. */
const ALWAYS_DONE: Meaning = [];
/** It relaxes a rule of the validator's that Burnish does not enforce. */
const NO_EFFECT: Meaning = [];

const INLINE = 'inline(budget=1000000)';
const SPLIT = 'deref,split-struct-vars,split-array-vars';
const FOLD = 'constant-folding,copy-prop,remove-phis';
const UNROLL_MARKED = 'loop-unroll(maxIterations=0)';
const DEAD_CODE = 'dead-write-vars,dce,remove-dead-variables';

/** Names without their dashes. One that ends in `=` takes a value, which tunes only what `spirv-opt` does. */
const TABLE: readonly (readonly [names: string, meaning: Meaning])[] = [
  ['inline-entry-points-exhaustive inline-entry-points-opaque fix-func-call-param', passes(INLINE)],
  ['remove-dont-inline', passes('inline(exhaustive)')],
  ['merge-return', passes('merge-returns')],
  ['private-to-local', passes('global-vars-to-local')],
  ['combine-access-chains', passes('deref')],
  ['scalar-replacement scalar-replacement=', passes(`loop(${SPLIT})`)],
  ['ssa-rewrite convert-local-access-chains eliminate-local-multi-store', passes('deref,vars-to-ssa,remove-phis')],
  ['eliminate-local-single-block eliminate-local-single-store', passes('deref,vars-to-ssa,remove-phis')],
  ['copy-propagate-arrays', passes('read-in-place,copy-prop-vars')],
  ['reduce-load-size reduce-load-size=', passes('narrow-loads')],
  ['ccp', passes(`loop(${FOLD})`)],
  ['simplify-instructions eliminate-insert-extract strength-reduction', passes(`loop(${FOLD},algebraic)`)],
  ['redundancy-elimination local-redundancy-elimination', passes('cse')],
  ['if-conversion', passes('peephole-select')],
  ['loop-unroll', passes(UNROLL_MARKED)],
  ['loop-invariant-code-motion', passes('gcm(moveDown=false)')],
  ['code-sink', passes('sink')],
  ['eliminate-dead-branches cfg-cleanup', passes('loop(dead-cf,remove-phis)')],
  ['eliminate-dead-code-aggressive', passes(`sweep,loop(${DEAD_CODE}),sweep`)],
  ['eliminate-dead-functions eliminate-dead-const', passes('sweep')],
  // An entry point's mention keeps an input from the first, and the second leaves every resource declared.
  ['eliminate-dead-variables', passes('remove-dead-variables(modes=[private,shared,ubo,ssbo,push,handle])')],
  [
    'remove-unused-interface-variables remove-unused-interface-variables-pass',
    passes('remove-dead-variables(modes=[in])'),
  ],
  ['eliminate-dead-members', passes('split-struct-vars,remove-dead-variables(modes=[function,private])')],
  ['vector-dce eliminate-dead-inserts', passes('copy-prop,shrink-vectors(mayGrow=false),erase-unused')],
  ['legalize-multidim-array', passes('deref,flatten-resource-arrays')],
  ['interpolate-fixup interp-fixup', passes('interpolate-inputs')],
  ['dedupe-interlock-invocation', passes('pair-interlocks')],
  [
    'legalize-hlsl',
    passes(
      `loop(${INLINE},global-vars-to-local,${SPLIT},vars-to-ssa,read-in-place,copy-prop-vars,${FOLD},algebraic`,
      `dead-cf,${UNROLL_MARKED},shrink-signatures,${DEAD_CODE})`,
      'flatten-resource-arrays,interpolate-inputs,pair-interlocks,dce,sweep',
    ),
  ],

  ['strip-reflect', ['--strip-nonsemantic']],
  ['print-all', ['--print-after=all']],
  ['time-report', ['--time-passes']],

  ['compact-ids unify-const trim-capabilities remove-duplicates flatten-decorations merge-blocks', ALWAYS_DONE],
  ['fold-spec-const-op-composite fix-storage-class fix-opextinst-opcodes wrap-opkill', ALWAYS_DONE],
  ['relax-block-layout uniform-buffer-standard-layout scalar-block-layout workgroup-scalar-block-layout', NO_EFFECT],
  ['skip-block-layout relax-struct-store relax-logical-pointer before-hlsl-legalization', NO_EFFECT],
  ['skip-validation max-id-bound=', NO_EFFECT],

  [
    'loop-fission loop-fusion loop-unswitch loop-peeling loop-peeling-threshold loop-unroll-partial',
    { instead: 'leave it out, since it changes no result' },
  ],
  [
    'convert-relaxed-to-half',
    { instead: 'use -O --float-mode fast, which computes relaxed floats at 16 bits and loosens all others' },
  ],
  ['eliminate-dead-input-components', { instead: "use 'burnish link', which trims a varying in both its stages" }],
  [
    `descriptor-scalar-replacement descriptor-composite-scalar-replacement descriptor-array-scalar-replacement
     replace-desc-array-access-using-var-index convert-to-sampled-image split-combined-image-sampler
     resolve-binding-conflicts switch-descriptorset struct-packing convert-to-untyped relax-float-ops
     graphics-robust-access upgrade-memory-model spread-volatile-semantics modify-maximal-reconvergence
     amd-ext-to-khr replace-invalid-opcode`,
    { instead: "run Khronos's spirv-opt with that flag first, and give Burnish its output" },
  ],
  ['workaround-1209', { instead: "run Khronos's spirv-opt with that flag on Burnish's output" }],
];

const CONFIG = '-Oconfig';

/** Takes the arguments of a command that optimizes. Those that are Burnish's own stay. */
export function translateSpirvOptFlags(given: readonly string[]): string[] {
  const end = given.includes('--') ? given.indexOf('--') : given.length;
  const args = given.slice(0, end).flatMap((arg) => (isConfig(arg) ? flagsIn(arg) : arg));
  // Whichever comes last decides the ids.
  const compacted = args.lastIndexOf('--compact-ids');
  const kept = args.filter((arg, index) => arg !== '--canonicalize-ids' || index > compacted);
  return [...kept.flatMap(translate), ...given.slice(end)];
}

function translate(arg: string): readonly string[] {
  const [, name, value] = /^--([\w-]+)(?:=(.*))?$/s.exec(arg) ?? [];
  if (name === undefined) return [arg];
  if (name === 'target-env' && value?.startsWith('opencl'))
    throw new UsageError(`${arg} is not supported: run Khronos's spirv-opt on OpenCL kernels`);
  const plain = meaningOf(name);
  if (plain !== undefined && 'instead' in plain) throw new UsageError(`--${name} is not supported: ${plain.instead}`);
  if (value === undefined) return (plain ?? [arg]) as readonly string[];
  const tuned = meaningOf(`${name}=`);
  if (tuned === undefined && plain !== undefined) throw new UsageError(`--${name} takes no value`);
  if (tuned !== undefined && !/^\d+(\.\d*)?$|^\.\d+$/.test(value))
    throw new UsageError(`--${name} takes a number, not '${value}'`);
  return (tuned ?? [arg]) as readonly string[];
}

function meaningOf(name: string): Meaning | undefined {
  return TABLE.find(([names]) => names.includes(name) && names.split(/\s+/).includes(name))?.[1];
}

function isConfig(arg: string): boolean {
  return arg === CONFIG || arg.startsWith(`${CONFIG}=`);
}

function flagsIn(flag: string): string[] {
  const file = flag.slice(CONFIG.length + 1);
  if (file === '') throw new UsageError(`name the file of flags, as in ${CONFIG}=passes.txt`);
  const flags = wordsIn(file);
  if (flags.some(isConfig)) throw new UsageError(`${file}: ${CONFIG} cannot stand in a file of flags`);
  return flags;
}
