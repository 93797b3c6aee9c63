/** The flags that several commands share. */
import { type Command, InvalidArgumentError, Option } from 'commander';
import { known } from '../compile/names.ts';
import { FLOAT_MODES } from '../compile/options.ts';
import { NAMED_PIPELINES } from '../compile/pass-list.ts';
import { TARGET_ENVS } from '../compile/target-env.ts';
import { STAGES } from '../formats/glsl/stages.ts';
import { checkUsage } from './errors.ts';

/** `-Os` is no flag that a parser of the usual syntax can declare, so it and `-O` become the pass lists that they are. */
export function expandPipelineFlags(args: readonly string[]): string[] {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const isFlag = (index: number): boolean => index < end && args[index - 1] !== '--passes';
  return args.map((arg, index) => (NAMED_PIPELINES.has(arg) && isFlag(index) ? `--passes=${arg}` : arg));
}

/** For a message of the parser's, which saw only the expanded flags. */
export function restorePipelineFlags(message: string): string {
  return message.replace(/'--passes=(-Os?)'/, "'$1'");
}

/** Several run one after the other, as in `spirv-opt`. */
export function passesFlag(description: string): Option {
  return new Option('--passes <list>', description).argParser(joinLists);
}

/** The flags that choose a GPU's pipeline, or a part of any. They are spelled as the library's options. */
export function addTargetFlags(command: Command): Command {
  return command
    .option('--target <name>', "a GPU, such as v3d, with its driver's pipeline ('burnish passes' lists them)")
    .option('--target-options <list>', "the target's settings, as gen=7,scalar=false", joinLists)
    .option('--key <list>', "the variant's state, as ucp_enables=3,fclamp_color", joinLists)
    .option('--skip-passes <names>', 'leave these passes out of the pipeline', addNames);
}

export interface DriverFlags {
  readonly driverSeconds: number;
  readonly driverMegabytes: number;
  readonly driverCache: boolean;
  readonly jobs?: number;
}

export const DRIVER_DEFAULTS: DriverFlags = { driverSeconds: 60, driverMegabytes: 4096, driverCache: true };

/** For the commands that ask real drivers. */
export function addDriverFlags(command: Command): Command {
  const { driverSeconds, driverMegabytes } = DRIVER_DEFAULTS;
  return command
    .option('--driver-seconds <count>', 'the CPU time that a driver gets for a shader', wholeNumber(1), driverSeconds)
    .option('--driver-megabytes <count>', 'the memory that a driver gets', wholeNumber(1), driverMegabytes)
    .option('--no-driver-cache', "neither use nor keep the drivers' earlier answers");
}

/** Names with commas between them, from a flag that may be repeated. */
export function addNames(names: string, earlier: string[] = []): string[] {
  return [...earlier, ...names.split(',').map((name) => name.trim())];
}

/** The flags that `openSource` takes. */
export function addGlslFlags(command: Command): Command {
  const oneOf = (what: string, valid: readonly string[]) => (name: string) =>
    checkUsage(() => known(what, name, valid));
  return command
    .optionsGroup('For GLSL:')
    .option('--stage <stage>', 'vert, frag, comp, ... (default: from the name, as x.frag)', oneOf('stage', STAGES))
    .option('-D, --define <name[=value]>', 'define a macro, by default as 1 (repeatable)', addDefine)
    .option('-U, --undefine <name>', 'say that a macro will not be defined (repeatable)', addOne)
    .option('-I, --include-dir <folder>', 'look for includes here (repeatable)', addOne)
    .option('--final', 'for WebGL: the text is exactly what reaches the browser')
    .option('--prelude <file>', "for WebGL: the text that the engine puts first, or three for three.js's")
    .addOption(
      new Option('--glslang <path>', 'a native glslang or glslc, for more stages and newer extensions').env(
        'BURNISH_GLSLANG',
      ),
    )
    .option(
      '--target-env <env>',
      'vulkan1.3, spv1.5, ...: the SPIR-V version to compile for, and the newest to optimize',
      oneOf('target environment', Object.keys(TARGET_ENVS)),
    );
}

function addOne(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

function addDefine(text: string, earlier: Record<string, string> | undefined): Record<string, string> {
  const [name, ...value] = text.split('=');
  return { ...earlier, [name]: value.length === 0 ? '1' : value.join('=') };
}

function joinLists(list: string, earlier: string | undefined): string {
  return [earlier, list].filter(Boolean).join(',');
}

export function floatModeFlag(description: string): Option {
  return new Option('--float-mode <mode>', `${description}: exact, default, relaxed or fast`).argParser((mode) =>
    checkUsage(() => known('float mode', mode, FLOAT_MODES)),
  );
}

export function minCoverageFlag(): Option {
  return new Option('--min-coverage <percent>', 'the share of the regions that "same" takes (default: 90)').argParser(
    (text) => {
      if (/^\d+(\.\d+)?%?$/.test(text) && Number.parseFloat(text) <= 100) return Number.parseFloat(text);
      throw new InvalidArgumentError('Expected a percentage from 0 to 100.');
    },
  );
}

export function cacheFlag(): Option {
  return new Option(
    '--cache <folder>',
    'keep results here, and take them from here when nothing has changed',
  ).argParser(pathToWrite);
}

export function depfileFlag(): Option {
  return new Option(
    '--depfile <file>',
    'list what each output was made from, GLSL includes too, for Make or Ninja',
  ).argParser(pathToWrite);
}

export function jobsFlag(): Option {
  return new Option('-j, --jobs <count>', 'the most files to work on at once (default: one a core)').argParser(
    wholeNumber(1),
  );
}

/** In `-o $EMPTY --verify`, the parser would take the flag for the file's name. */
export function pathToWrite(text: string): string {
  if (/^-./.test(text)) throw new InvalidArgumentError('Expected a path. Put ./ before one that starts with a dash.');
  return text;
}

export function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (/^\d{1,9}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${least}, of at most nine digits.`);
  };
}
