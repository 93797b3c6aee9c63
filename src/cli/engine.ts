import { setFlagsFromString } from 'node:v8';

const NODE = Number.parseInt(process.versions.node, 10);

const FLAGS = [
  '--always-sparkplug',
  // Maglev reads this one too, and from Node 23 on it may still be compiling what ran as Node started.
  ...(NODE <= 22 ? ['--max-inlined-bytecode-size=40'] : []),
  '--max-inlined-bytecode-size-cumulative=200',
  '--no-turbo-inline-array-builtins',
  '--no-turbo-loop-peeling',
  '--semi-space-growth-factor=16',
  // Or the heap grows fourfold between collections, with shaders that are long done.
  '--heap-growing-percent=100',
  // What outlives one large shader's collections says nothing of the next shader.
  '--no-allocation-site-pretenuring',
  // When a function is hot enough to optimize. The flag's name and unit differ between versions.
  NODE === 20 ? '--interrupt-budget=100000' : '--invocation-count-for-turbofan=12000',
];

/** The newest known to have them all. V8 complains aloud of a flag that it lacks. */
const NEWEST_NODE = 24;

/** Node's options that run other code before the command's. */
const PRELOAD = /(^|[\s"])(-r|--require|--import|--(experimental[-_])?loader)\b/;

/**
 * Tunes V8 for many short compilations. The optimizer's time is spread thinly over thousands of
 * functions, so it pays to compile them all soon and cheaply, and most objects die with their shader.
 *
 * The flags are the whole process's, and V8 aborts if they change under one of its compiler threads. So this is the
 * first thing that the process does, before Turbofan or a worker has started, or else it is not done at all.
 */
export function tuneEngine(): void {
  const isFirst = require.main === module && !PRELOAD.test([...process.execArgv, process.env.NODE_OPTIONS].join(' '));
  if (isFirst && NODE <= NEWEST_NODE) setFlagsFromString(FLAGS.join(' '));
}
