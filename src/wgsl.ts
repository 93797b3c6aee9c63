/** `burnish/wgsl`: WGSL in and out and nothing else, for a small browser bundle. */
export { type OptimizeWgslOptions, type OptimizeWgslResult, optimize } from './api/optimize-wgsl.ts';
export { BurnishError } from './ir/error.ts';
