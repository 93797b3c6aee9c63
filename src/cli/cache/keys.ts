/** A key is a digest of all that a result depends on: the program, the options, the shader and its includes. */
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { formatOfName, isGlsl, isWebGl } from '../../formats/detect.ts';
import { stageOfName } from '../../formats/glsl/stages.ts';
import { isFile, readBytes } from '../../node/files.ts';
import { loadWebGl } from '../../node/webgl.ts';
import { IncludeScanner } from '../include-scanner.ts';
import { readProgram } from '../parts.ts';
import type { OptimizeJob } from '../tasks/optimize.ts';
import { digest } from './entry.ts';

export interface Identity {
  readonly key: string;
  /** For GLSL, the includes that the key covers. */
  readonly reachable?: ReadonlyMap<string, string>;
  /** It is Vulkan's GLSL. */
  readonly isCompiled?: boolean;
}

export class Keys {
  private readonly program = programDigest();
  private compiler: string | undefined = undefined;
  private readonly scanner = new IncludeScanner();

  /** Undefined for a pipe, which can be read only once, and for what the task itself will find fault with. */
  identify(job: OptimizeJob): Identity | undefined {
    try {
      return job.source.bytes !== undefined || isFile(job.source.name) ? this.identityOf(job) : undefined;
    } catch {
      return undefined;
    }
  }

  private identityOf({ source, options, probes, sharesOptions }: OptimizeJob): Identity {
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
    this.compiler ??= glsl.glslang && compilerDigest(glsl.glslang);
    const { answers, reachable } = this.scanner.scan(name, bytes, glsl.includeDir);
    return {
      key: keyWith(stageOfName(name), glsl, this.compiler, answers, [...reachable]),
      reachable,
      isCompiled: true,
    };
  }
}

/**
 * Two builds can share a version number, so this is of the bundle's own code. It holds the manifest,
 * which pins the built-in glslang. Folding uses the engine's `Math`, whose last bits may vary.
 */
function programDigest(): string {
  return digest(process.versions.v8, process.arch, readProgram());
}

/** A script that adds flags to a compiler keeps its version, and a compiler that is a shared library keeps its file. */
function compilerDigest(program: string): string {
  const { stdout } = spawnSync(program, ['--version'], { encoding: 'utf8' });
  return digest(stdout ?? '', isFile(program) ? readFileSync(program) : '');
}
