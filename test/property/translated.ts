/** The property that naga and SPIRV-Cross judge: whatever takes a program takes it optimized. */
import { featuresReachedFrom } from '../../src/analysis/features-in-use.ts';
import { readSpirv, writeSpirv } from '../../src/formats/spirv/index.ts';
import { optimize } from '../../src/index.ts';
import { Feature, type Features } from '../../src/ir/features.ts';
import { expectTranslatable, type TranslatorName } from '../support/translators.ts';
import type { Treatment } from './properties.ts';

/** For a program of the host `translators`. `taken` is told of each translator that takes the output. */
export function translated(
  passes: '-O' | '-Os',
  translators: TranslatorName[],
  taken?: (name: TranslatorName) => unknown,
): Treatment {
  return {
    name: `${passes}, then ${translators.join(', ')}`,
    floatMode: 'default',
    apply(module) {
      const input = writeSpirv(module);
      const { output } = optimize(input, { passes, to: 'spirv' });
      const gained = featuresOf(output) & ~featuresOf(input);
      const names = Object.entries(Feature).flatMap(([name, bit]) => (gained & bit ? [name] : []));
      if (gained !== 0) throw new Error(`the output has features that the input lacked: ${names}`);
      for (const name of expectTranslatable(input, output, translators)) taken?.(name);
      return readSpirv(output);
    },
  };
}

function featuresOf(bytes: Uint8Array): Features {
  return featuresReachedFrom(readSpirv(bytes).entryPoints[0].func);
}
