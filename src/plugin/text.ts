/** The imports that give a string. What works without Burnish must build with it, so what is not understood is passed on. */
import { join, resolve } from 'node:path';
import { type OptimizeResult, optimize } from '../api/optimize.ts';
import { isUnmodelled } from '../compile/faults.ts';
import type { OptimizeOptions } from '../compile/options.ts';
import { type Shader, textOf } from '../formats/detect.ts';
import { withoutComments } from '../formats/glsl/source-file.ts';
import { type IncludeRules, withIncludes } from '../formats/source/includes.ts';
import { resolverFor } from '../node/includes.ts';
import { preludeOptions, rulesFor } from '../node/webgl.ts';
import { languageOf, type TextLanguage } from './languages.ts';
import type { PluginOptions } from './options.ts';
import { linkWesl } from './wesl.ts';

type Options = PluginOptions & { readonly isProduction: boolean };

/** Undefined if the file is left to the bundler. */
export async function loadText(
  file: string,
  shader: Shader,
  language: TextLanguage,
  options: Options,
  tried: Set<string>,
): Promise<OptimizeResult | undefined> {
  const own = language === 'wesl' ? await linkWesl(file, textOf(shader), options, tried) : textOf(shader);
  if (own === undefined) return undefined;
  const { joined } = withIncludes({ file, text: own }, includeRules(file, options, tried));
  const text = (await options.onComplete?.(joined.text, file)) ?? joined.text;
  if (language === 'other') return { output: text, warnings: [] };
  if (language === 'wesl') return optimizedWgsl(text, `${file} (linked).wgsl`, options);
  if (options.prelude !== undefined && options.prelude !== 'three') tried.add(resolve(options.prelude));
  return joined.locating(() => (language === 'wgsl' ? optimizedWgsl : optimizedWebGl)(text, file, options));
}

/**
 * For vite-plugin-glsl's `onComplete`, or its `minify` before release 1.6. It takes WebGL's GLSL and WGSL, and gives any
 * other text back.
 */
export function minify(shader: string, file = 'shader'): string {
  const options = { isProduction: true };
  if (/\.wgsl$/i.test(file) || (!file.includes('.') && /\bfn\s+\w+\s*\(/.test(withoutComments(shader))))
    return optimizedWgsl(shader, file, options).output as string;
  const name = file.includes('.') ? file : `${file}.glsl`;
  return languageOf(name, shader) === 'webgl' ? (optimizedWebGl(shader, name, options).output as string) : shader;
}

function optimizedWgsl(text: string, file: string, options: Options): OptimizeResult {
  if (/^[ \t]*#/m.test(withoutComments(text)))
    return { output: text, warnings: ['not optimized: it has # lines, for a preprocessor'] };
  const { final = false, mangleInterface } = options;
  const common = { ...commonOptions(file, options), final };
  try {
    return optimize(text, { ...common, mangleInterface });
  } catch (error) {
    // Names that were not changed work as well.
    if (options.minify === undefined && isUnmodelled(error)) return optimize(text, common);
    throw error;
  }
}

function optimizedWebGl(text: string, file: string, options: Options): OptimizeResult {
  const { defines, undefines, prelude, isProduction } = options;
  // A piece is joined to other text, whatever is said of whole shaders.
  const isWhole = /\bmain\s*\(/.test(withoutComments(text));
  const [to, final] = isWhole ? [options.to, options.final] : [];
  const around = { defines, undefines, final, ...preludeOptions(prelude, file) };
  const { output, warnings } = optimize(withVersionFirst(text), {
    ...commonOptions(file, options),
    ...around,
    to: to ?? 'glsl',
  });
  // Each save would say it again.
  return { output, warnings: isProduction ? warnings : warnings.filter((warning) => !warning.startsWith('partly')) };
}

function commonOptions(
  file: string,
  { isProduction, minify = isProduction, passes = '-Os', floatMode }: Options,
): OptimizeOptions {
  return { file, minify, passes, floatMode };
}

/** vite-plugin-glsl takes out the comments and blank lines before it, which a browser would refuse. Other lines keep their numbers. */
function withVersionFirst(text: string): string {
  const [, before, version] = /^(\s*)(#[ \t]*version\b.*)/.exec(withoutComments(text)) ?? [];
  if (!before) return text;
  return version.trimEnd() + before.replace(/[^\n]/g, '') + text.slice(before.length + version.trimEnd().length);
}

function includeRules(file: string, options: Options, tried: Set<string>): IncludeRules {
  const { includeDirs = [], root = '/', defaultExtension, importKeywords, removeDuplicatedImports } = options;
  const folders = includeDirs.map((folder) => resolve(folder));
  const { find } = rulesFor(
    resolverFor(file, folders, tried),
    defaultExtension ?? (/\.wgsl$/i.test(file) ? 'wgsl' : 'glsl'),
  );
  return {
    keywords: importKeywords,
    isOnce: removeDuplicatedImports,
    find: (name, from, isAngled) => find(name.startsWith('/') ? join(process.cwd(), root, name) : name, from, isAngled),
  };
}
