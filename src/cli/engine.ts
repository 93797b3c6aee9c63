import { setFlagsFromString } from 'node:v8';

const NODE = Number.parseInt(process.versions.node, 10);

const FLAGS = [
  '--always-sparkplug',
  '--max-inlined-bytecode-size=40',
  '--max-inlined-bytecode-size-cumulative=200',
  '--no-turbo-inline-array-builtins',
  '--no-turbo-loop-peeling',
  '--semi-space-growth-factor=16',
];

/** With no core to spare, optimizing a function takes time from running it, so only the hottest are worth it. */
const CROWDED_FLAGS = NODE === 20 ? ['--interrupt-budget=500000'] : ['--invocation-count-for-turbofan=12000'];

/** The newest known to have them all. V8 complains aloud of a flag that it lacks. */
const NEWEST_NODE = 24;

let isTuned = false;

/**
 * Tunes V8 for many short compilations. The optimizer's time is spread thinly over thousands of
 * functions, so it pays to compile them all soon and cheaply, and most objects die with their shader.
 * Only the command line does this: a library must leave its host's engine alone. Call it once the
 * program is loaded, since V8 takes no bytecode that was cached under other flags.
 */
export function tuneEngine(isCrowded: boolean): void {
  if (!isTuned && NODE <= NEWEST_NODE) setFlagsFromString([...FLAGS, ...(isCrowded ? CROWDED_FLAGS : [])].join(' '));
  isTuned = true;
}
