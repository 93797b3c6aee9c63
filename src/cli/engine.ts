import { setFlagsFromString } from 'node:v8';

const FLAGS = [
  '--always-sparkplug',
  '--max-inlined-bytecode-size=40',
  '--max-inlined-bytecode-size-cumulative=200',
  '--no-turbo-inline-array-builtins',
  '--no-turbo-loop-peeling',
  '--semi-space-growth-factor=16',
];

/** That of Node 24, the newest known to have them all. V8 complains aloud of a flag that it lacks. */
const NEWEST_V8 = 13;

let isTuned = false;

/**
 * Tunes V8 for many short compilations. The optimizer's time is spread thinly over thousands of
 * functions, so it pays to compile them all soon and cheaply, and most objects die with their shader.
 * Only the command line does this: a library must leave its host's engine alone. Call it once the
 * program is loaded, since V8 takes no bytecode that was cached under other flags.
 */
export function tuneEngine(): void {
  if (!isTuned && Number.parseInt(process.versions.v8, 10) <= NEWEST_V8) setFlagsFromString(FLAGS.join(' '));
  isTuned = true;
}
