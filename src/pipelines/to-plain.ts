import { type Dialect, ESSL_DIALECT, WGSL_DIALECT } from '../ir/dialect.ts';
import { lowerEssl } from '../lowerings/essl/index.ts';
import { lowerWgsl } from '../lowerings/wgsl/index.ts';
import { type Condition, type Pipeline, when } from './pipeline.ts';

function isIn(dialect: Dialect, language: string): Condition {
  return { label: `the module is in ${language}'s dialect`, holds: ({ module }) => module.dialect === dialect };
}

export const FROM_ESSL: Pipeline = [when(isIn(ESSL_DIALECT, 'GLSL ES'), lowerEssl)];

/** Legalizes any dialect for the IR. */
export const TO_PLAIN: Pipeline = [when(isIn(WGSL_DIALECT, 'WGSL'), lowerWgsl), ...FROM_ESSL];
