/** `burnish/glsl`: WebGL's GLSL in and out and nothing else, for a small browser bundle. */
export { type OptimizeGlslOptions, type OptimizeGlslResult, optimize } from './api/optimize-glsl.ts';
export { BurnishError } from './ir/error.ts';
