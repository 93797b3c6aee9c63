export { readWgsl, type WgslReadOptions } from './reader/read.ts';
export { type WgslWriteOptions, writeWgsl } from './writer/write.ts';
