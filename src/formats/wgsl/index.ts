export { readWgsl, type WgslReadOptions } from './reader/read.ts';
