/** The flags that say how to optimize, for `opt` and `link`. */
import { type Command, InvalidArgumentError } from 'commander';
import type { OptimizeOptions } from '../compile/options.ts';
import type { GlslFlags } from '../node/glsl.ts';
import { addGlslFlags, floatModeFlag, passesFlag } from './flags.ts';

/** Those that are not spelled as the library's options are spelled as `spirv-opt`'s. */
export interface OptimizingFlags extends Omit<OptimizeOptions, 'stage'>, GlslFlags {
  readonly stripNonsemantic?: boolean;
  readonly setSpecConstDefaultValue?: Record<string, string>;
  readonly freezeSpecConst?: boolean;
  readonly override?: Record<string, string>;
}

export function addOptimizingFlags(command: Command): Command {
  command
    .optionsGroup('Optimizing:')
    .addOption(passesFlag('-O (least work on the GPU, the default), -Os (fewest bytes), or a,b(limit=8),loop(c,d)'))
    .addOption(floatModeFlag('how far float arithmetic may be rewritten'))
    .option(
      '--specialize <pairs>',
      'fix specialization constants or overrides by id or name, as "1:3 2:true"',
      addSpecValues,
    );
  return addGlslFlags(command)
    .optionsGroup('For WGSL:')
    .option('--override <name=value>', 'fix an override, by its name or id (repeatable)', addOverride)
    .option('--entry <name>', 'keep only this entry point')
    .option('--no-final', 'the text is joined to more at run time, and may use names that it does not declare')
    .optionsGroup('For WGSL and GLSL output:')
    .option('--minify', 'write the shortest text (shorter still with -Os)')
    .option('--mangle-interface', 'with --minify, also rename bindings, members and vertex inputs; in link, varyings')
    .optionsGroup('As in spirv-opt (most of its other flags work too, and -Oconfig=FILE):')
    .option('--strip-debug', 'drop names, source text and lines')
    .option('--strip-nonsemantic', 'drop reflection and other non-semantic information')
    .option('--canonicalize-ids', 'number the ids so that variants compress well together')
    .option('--preserve-bindings', 'keep unused resources')
    .option('--preserve-interface', 'keep unused inputs and outputs')
    .option('--preserve-spec-constants', 'keep unused specialization constants (always so)')
    .option('--set-spec-const-default-value <pairs>', 'new defaults by id, as "1:3 2:4.5"', addSpecValues)
    .option('--freeze-spec-const', 'make specialization constants ordinary ones');
}

export function optionsFor(flags: OptimizingFlags): OptimizeOptions {
  return {
    to: flags.to,
    passes: flags.passes,
    target: flags.target,
    targetOptions: flags.targetOptions,
    key: flags.key,
    skipPasses: flags.skipPasses,
    tweaks: flags.tweaks,
    floatMode: flags.floatMode,
    minCoverage: flags.minCoverage,
    preserveBindings: flags.preserveBindings,
    preserveInterface: flags.preserveInterface,
    stripDebug: flags.stripDebug,
    stripNonSemantic: flags.stripNonsemantic,
    canonicalizeIds: flags.canonicalizeIds,
    targetEnv: flags.targetEnv,
    specialize: flags.specialize,
    specDefaults: flags.setSpecConstDefaultValue,
    freezeSpecConstants: flags.freezeSpecConst,
    overrides: flags.override,
    entry: flags.entry,
    final: flags.final,
    minify: flags.minify,
    mangleInterface: flags.mangleInterface,
  };
}

function addSpecValues(text: string, earlier: Record<string, string> | undefined): Record<string, string> {
  const pairs = (text.match(/\S+/g) ?? []).map((pair) => {
    const match = pair.match(/^(?:(\d+|0x[\da-f]+)|([^\d:-][^:]*)):([^:,]+)$/i);
    if (match === null) throw new InvalidArgumentError(`Expected ID:VALUE, found '${pair}'.`);
    return [match[2] ?? Number(match[1]), match[3]];
  });
  return { ...earlier, ...Object.fromEntries(pairs) };
}

function addOverride(text: string, earlier: Record<string, string> | undefined): Record<string, string> {
  const match = text.match(/^([^=]+)=(.+)$/);
  if (match === null) throw new InvalidArgumentError('Expected NAME=VALUE.');
  return { ...earlier, [match[1].trim()]: match[2] };
}
