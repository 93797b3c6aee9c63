/** The ops table, a file to a subject. Import it as `import * as Op`. */
export * from './composite.ts';
export * from './control.ts';
export * from './conversion.ts';
export * from './driver.ts';
export * from './explicit-memory.ts';
export * from './float.ts';
export * from './image.ts';
export * from './integer.ts';
export * from './leaves.ts';
export * from './linear-algebra.ts';
export * from './logic.ts';
export * from './machine.ts';
export * from './memory.ts';
export * from './stage.ts';
export * from './stage-io.ts';
export * from './subgroup.ts';
export * from './wgsl.ts';
