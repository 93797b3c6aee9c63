export type { OverrideValues } from './reader/overrides.ts';
export { readWgsl } from './reader/read.ts';
export { copyWgsl, isPiece } from './source.ts';
export { type WgslWriteOptions, writeWgsl } from './writer/write.ts';
