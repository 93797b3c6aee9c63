/** A key is a digest of all that a result depends on: the program, the options, the shader and its includes. */
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { formatOfName, isGlsl, isWebGl } from '../../formats/detect.ts';
import { stageOfName } from '../../formats/glsl/stages.ts';
import { readBytes } from '../../node/files.ts';
import { loadWebGl } from '../../node/webgl.ts';
import { IncludeScanner } from '../include-scanner.ts';
import type { OptimizeJob } from '../tasks/optimize.ts';
import { digest } from './entry.ts';

export interface Identity {
  readonly key: string;
  /** For GLSL, the includes that the key covers. */
  readonly reachable?: ReadonlyMap<string, string>;
}

export class Keys {
  private readonly program = programDigest();
  private compiler: string | undefined = undefined;
  private readonly scanner = new IncludeScanner();

  /** Throws if a file cannot be read. */
  identify({ source, options, probes, sharesOptions }: OptimizeJob): Identity {
    const { name, glsl } = source;
    const bytes = readBytes(source);
    const content = digest(bytes);
    const keyWith = (...facts: unknown[]): string =>
      digest(JSON.stringify([this.program, options, probes, sharesOptions, content, ...facts]));
    if (!isGlsl(bytes, name, glsl.stage !== undefined)) return { key: keyWith(formatOfName(name)) };
    if (isWebGl(bytes, name, glsl.stage)) {
      const { joined, includes, options } = loadWebGl(name, bytes, glsl);
      // The name may tell the stage.
      const key = keyWith(basename(name), joined.text, includes, options);
      return { key, reachable: new Map(includes.map((include) => [include, key])) };
    }
    this.compiler ??= glsl.glslang && spawnSync(glsl.glslang, ['--version'], { encoding: 'utf8' }).stdout;
    const { answers, reachable } = this.scanner.scan(name, bytes, glsl.includeDir);
    return { key: keyWith(stageOfName(name), glsl, this.compiler, answers, [...reachable]), reachable };
  }
}

/**
 * Two builds can share a version number, so this is of the bundle's own code. It holds the manifest,
 * which pins the built-in glslang. Folding uses the engine's `Math`, whose last bits may vary.
 */
function programDigest(): string {
  const folder = fileURLToPath(new URL('.', import.meta.url));
  const scripts = readdirSync(folder).filter((name) => name.endsWith('.cjs'));
  return digest(process.versions.v8, process.arch, ...scripts.sort().map((name) => readFileSync(join(folder, name))));
}
