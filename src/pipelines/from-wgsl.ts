import { WGSL_DIALECT } from '../ir/dialect.ts';
import { lowerWgsl } from '../lowerings/wgsl/index.ts';
import { type Condition, type Pipeline, when } from './pipeline.ts';

const IN_WGSL: Condition = {
  label: "the module is in WGSL's dialect",
  holds: ({ module }) => module.dialect === WGSL_DIALECT,
};

/** Legalizes WGSL for the IR. */
export const FROM_WGSL: Pipeline = [when(IN_WGSL, lowerWgsl)];
