import { createWebpackPlugin } from 'unplugin';
import type { Compiler, RuleSetRule } from 'webpack';
import { loadShader } from './load.ts';
import { checkOptions, type PluginOptions } from './options.ts';
import { pluginFor } from './unplugin.ts';

export type { PluginOptions };

/** Makes the import of a shader give it optimized. */
export default function burnish(options: PluginOptions = {}): { apply(compiler: Compiler): void } {
  checkOptions(options);
  return {
    apply(compiler: Compiler): void {
      const { mode = 'production', module } = compiler.options;
      const plugin = pluginFor(
        (file) => loadShader(file, options, mode === 'production'),
        ({ message }) => ({ message, stack: '' }),
      );
      createWebpackPlugin(() => plugin)(undefined).apply(compiler);
      // The rule that unplugin has just put first would also take `?raw` and `new URL(…)`.
      Object.assign(module.rules[0] as RuleSetRule, { resourceQuery: /^$/, dependency: { not: 'url' } });
    },
  };
}
