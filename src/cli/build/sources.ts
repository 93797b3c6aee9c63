/** What the variants' sources and includes hold. Each is read once, however many variants it has. */
import { digest } from '../cache/entry.ts';
import { type Identity, Keys } from '../cache/keys.ts';
import { STANDARD_STREAM } from '../files.ts';
import type { Variant } from './variants.ts';

export interface Reading {
  /** Undefined if a file is at fault, which the task will then report. */
  readonly key: string | undefined;
  readonly includes: readonly string[];
  readonly isCompiled: boolean;
}

export class Sources {
  readonly keys = new Keys();
  private readonly readings = new Map<string, Reading>();

  read({ input, glsl: { stage, includeDir, prelude, glslang } }: Variant): Reading {
    const glsl = { stage, includeDir, prelude, glslang };
    const question = JSON.stringify([input, glsl]);
    let reading = this.readings.get(question);
    if (reading === undefined) {
      const source = { name: input, size: 0, glsl, destination: STANDARD_STREAM, to: undefined };
      const {
        key,
        reachable,
        isCompiled = false,
      }: Partial<Identity> = this.keys.identify({ source, options: {}, probes: {} }) ?? {};
      reading = { key, includes: [...(reachable?.keys() ?? [])], isCompiled };
      this.readings.set(question, reading);
    }
    return reading;
  }

  /** A digest of all that the variant's output depends on. */
  keyOf(variant: Variant): string | undefined {
    const { key } = this.read(variant);
    return key && digest(JSON.stringify([key, variant.glsl, variant.options]));
  }
}
