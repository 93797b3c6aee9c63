export { isSpirv } from './binary.ts';
export { readSpirv } from './reader/read.ts';
export type { ReadOptions } from './reader/source.ts';
export { type WriteOptions, writeSpirv } from './writer/write.ts';
