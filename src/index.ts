/** The public API. All of it is promised, so export little, and on purpose. */

export { compileGlsl, type GlslOptions } from './api/glsl.ts';
export { type LinkOptions, type LinkResult, type LinkStage, link } from './api/link.ts';
export { type OptimizeResult, optimize } from './api/optimize.ts';
export { type ReportFormat, type ReportOptions, type ReportResult, type RunInput, report } from './api/report.ts';
export { type StatisticsOptions, type StatisticsResult, statistics } from './api/statistics.ts';
export { prepareVariants, type Variants } from './api/variants.ts';
export { type VerifyOptions, verify } from './api/verify.ts';
export type { OptimizeOptions, SpecValues } from './compile/options.ts';
export type { Format, Shader } from './formats/detect.ts';
export { BurnishError, type Place } from './ir/error.ts';
export type { FloatMode } from './passes/pass.ts';
export type { ShaderStatistics } from './stats/metrics.ts';
export type { ConstantFile } from './targets/target.ts';
export type { Verdict } from './verify/index.ts';
