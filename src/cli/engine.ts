import { setFlagsFromString } from 'node:v8';

/**
 * Tunes V8 for many short compilations. The optimizer's time is spread thinly over thousands of
 * functions, so it pays to compile them all soon and cheaply, and most objects die with their shader.
 * Only the command line does this: a library must leave its host's engine alone.
 */
export function tuneEngine(): void {
  setFlagsFromString('--no-turbo-inlining --always-sparkplug --semi-space-growth-factor=16');
}
