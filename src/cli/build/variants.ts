/** From a manifest to the list of its outputs, each with all that says how it is made. */
import { dirname, join, relative, sep } from 'node:path';
import type { JSONPath } from 'jsonc-parser';
import type { OptimizeOptions } from '../../compile/options.ts';
import { checkMacro } from '../../compile/webgl-options.ts';
import { formatOfName } from '../../formats/detect.ts';
import type { GlslFlags } from '../../node/glsl.ts';
import { isPattern } from '../glob.ts';
import { type OptimizingFlags, optionsFor } from '../optimizing-flags.ts';
import { identity } from '../paths.ts';
import { isHeaderName } from './header.ts';
import type { Manifest } from './manifest.ts';
import { type Choice, combinationsOf, MAX_VARIANTS } from './matrix.ts';
import { DEFAULT_PATTERN, outputName } from './output-name.ts';
import type { Settings, ShaderEntry } from './schema.ts';
import { Wildcards } from './wildcards.ts';

export interface Variant {
  /** Of the output, within its folder. */
  readonly name: string;
  readonly input: string;
  readonly output: string;
  readonly chosen: readonly Choice[];
  readonly glsl: GlslFlags;
  readonly options: OptimizeOptions;
  /** The entry of `shaders` that it comes from. */
  readonly at: JSONPath;
}

export function variantsOf(
  manifest: Manifest,
  folder: string,
  flags: OptimizingFlags,
  wildcards = new Wildcards(manifest, folder),
): Variant[] {
  const { contents } = manifest;
  const fromFlags = settingsOf(flags);
  const variants = new Map<string, Variant>();
  for (const [index, shader] of contents.shaders.entries()) {
    const at = ['shaders', index];
    const pattern = shader.output ?? contents.output ?? DEFAULT_PATTERN;
    const patternAt = shader.output === undefined && contents.output !== undefined ? ['output'] : [...at, 'output'];
    const combinations = combinationsOf(manifest, shader, at);
    for (const input of sourcesOf(manifest, shader, at, wildcards)) {
      const source = relative(dirname(manifest.file), input).replaceAll(sep, '/');
      for (const chosen of combinations) {
        // The flags override the manifest, but do not flatten a matrix.
        const layers = [contents, shader, fromFlags, ...chosen.map(({ settings }) => settings)];
        const { glsl, options } = manifest.checking(at, () => merged(manifest, layers, flags));
        const name = manifest.checking(patternAt, () => outputName(pattern, source, glsl.stage, chosen));
        const to = isHeaderName(name) ? 'spirv' : formatOfName(name);
        const variant = { name, input, output: join(folder, name), chosen, glsl, options: { ...options, to }, at };
        const rival = variants.get(identity(variant.output));
        if (rival !== undefined)
          throw manifest.error(
            patternAt,
            `${describe(rival)} and ${describe(variant)} would both be written to ${name}`,
          );
        if (variants.set(identity(variant.output), variant).size > MAX_VARIANTS)
          throw manifest.error(at, `there are more variants than the limit of ${MAX_VARIANTS}`);
      }
    }
  }
  return [...variants.values()];
}

export function describe({ input, chosen }: Variant): string {
  const values = chosen.map(({ axis, label }) => `${axis}=${label}`);
  return values.length === 0 ? input : `${input} (${values.join(', ')})`;
}

function sourcesOf(manifest: Manifest, shader: ShaderEntry, at: JSONPath, wildcards: Wildcards): Set<string> {
  const sources = [shader.source].flat().flatMap((source) => {
    if (!isPattern(source)) return manifest.locate(source);
    const matches = wildcards.matching(source);
    if (matches.length === 0) throw manifest.error([...at, 'source'], `no file matches ${source}`);
    return matches;
  });
  return new Set(sources);
}

function settingsOf(flags: OptimizingFlags): Settings {
  const { specialize, ...options } = optionsFor(flags);
  const given = Object.entries({ ...options, verify: flags.verify }).filter(([, value]) => value !== undefined);
  return {
    defines: { ...flags.define, ...Object.fromEntries(flags.undefine?.map((name) => [name, false]) ?? []) },
    specialize: specialize as Settings['specialize'],
    stage: flags.stage,
    options: Object.fromEntries(given),
  };
}

function merged(manifest: Manifest, layers: readonly Settings[], flags: GlslFlags): Pick<Variant, 'glsl' | 'options'> {
  const all = <Part extends 'defines' | 'specialize' | 'options'>(part: Part): NonNullable<Settings[Part]> =>
    Object.assign({}, ...layers.map((layer) => layer[part]));
  const options = { ...all('options'), ...(unlessEmpty(all('specialize')) && { specialize: all('specialize') }) };
  const macros = Object.entries(all('defines'));
  const defined = macros.flatMap(([name, value]) =>
    value === false ? [] : [checkMacro([name, value === true ? 1 : value])],
  );
  const folders = layers.toReversed().flatMap(({ includeDirs = [] }) => includeDirs);
  const glsl = {
    stage: layers.findLast(({ stage }) => stage !== undefined)?.stage,
    targetEnv: options.targetEnv,
    define: unlessEmpty(Object.fromEntries(defined)),
    undefine: unlessEmpty(macros.flatMap(([name, value]) => (value === false ? name : []))),
    final: options.final,
    prelude: flags.prelude,
    includeDir: [...(flags.includeDir ?? []), ...folders.map((folder) => manifest.locate(folder))],
    glslang: flags.glslang,
  };
  return { glsl, options };
}

function unlessEmpty<T extends object>(collection: T): T | undefined {
  return Object.keys(collection).length > 0 ? collection : undefined;
}
