import { matchInterface, readToCompare } from '../compile/comparing.ts';
import { guarded } from '../compile/faults.ts';
import { known } from '../compile/names.ts';
import { checkedCoverage, checkTypes, FLOAT_MODES } from '../compile/options.ts';
import { WEBGL_OPTION_TYPES, type WebGlOptions, webGlReadOptions } from '../compile/webgl-options.ts';
import type { Shader } from '../formats/detect.ts';
import { BurnishError } from '../ir/error.ts';
import { Module } from '../ir/module.ts';
import type { FloatMode } from '../passes/pass.ts';
import { compareModules, heldToBar, type Verdict } from '../verify/index.ts';

export interface VerifyOptions extends WebGlOptions {
  /** The names of the two shaders, for errors. */
  readonly beforeFile?: string;
  readonly afterFile?: string;
  /** The freedom with floats that the optimizer had. */
  readonly floatMode?: FloatMode;
  /** A 32-bit whole number that chooses the inputs. */
  readonly seed?: number;
  /** The percentage of the regions that "same" takes. */
  readonly minCoverage?: number;
}

const OPTION_TYPES: Record<keyof VerifyOptions, string> = {
  beforeFile: 'string',
  afterFile: 'string',
  floatMode: 'string',
  seed: 'number',
  minCoverage: 'number',
  ...WEBGL_OPTION_TYPES,
};

/**
 * Runs two shaders on the same generated inputs, and says whether `after` did anything that
 * `before` could not have. This is testing, not proof.
 */
export function verify(before: Shader, after: Shader, options: VerifyOptions = {}): Verdict {
  checkTypes(options, OPTION_TYPES);
  const { beforeFile, afterFile, floatMode = 'default', seed } = options;
  known('float mode', floatMode, FLOAT_MODES);
  if (seed !== undefined && seed !== seed >>> 0) throw new BurnishError(`the seed ${seed} is no 32-bit whole number`);
  const minCoverage = checkedCoverage(options.minCoverage);
  const around = webGlReadOptions(options);
  const original = readToCompare(before, { ...around, file: beforeFile });
  const changed = readToCompare(after, { ...around, file: afterFile });
  if (!(original instanceof Module)) return original;
  if (!(changed instanceof Module)) return changed;
  matchInterface(original, changed, beforeFile);
  const verdict = guarded('the verifier', beforeFile, () => compareModules(original, changed, { floatMode, seed }));
  return heldToBar(verdict, minCoverage);
}
