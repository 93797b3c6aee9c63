/** The loader that `webpack.ts` adds to a shader's own. */
import type { LoaderContext } from 'webpack';
import type { Shader } from '../formats/detect.ts';
import { languageOf } from './languages.ts';
import { loadShader } from './load.ts';
import type { PluginOptions } from './options.ts';

export interface LoaderOptions {
  readonly options: PluginOptions;
  readonly isProduction: boolean;
  /** webpack makes a module of the text, as it does for `asset/source`. */
  readonly givesText: boolean;
}

/** The content comes as bytes. */
export const raw = true;

export default async function load(this: LoaderContext<LoaderOptions>, content: Buffer): Promise<Shader> {
  const { options, isProduction, givesText } = this.getOptions();
  if (givesText && /spirv|vulkan/.test(languageOf(this.resourcePath, content))) return content;
  const loaded = await loadShader(this.resourcePath, content.toString(), options, isProduction);
  if (loaded === undefined) return content;
  for (const path of loaded.watched) this.addDependency(path);
  for (const warning of loaded.warnings) this.emitWarning(withoutStack(`${this.resourcePath}: ${warning}`));
  if (loaded.error === undefined) return givesText ? loaded.output : loaded.code;
  this.emitError(withoutStack(loaded.error.message));
  // The build fails, but a development server runs it all the same.
  return `throw new Error('a shader has an error');\nexport default undefined;\n`;
}

function withoutStack(message: string): Error {
  return Object.assign(new Error(message), { stack: '' });
}
