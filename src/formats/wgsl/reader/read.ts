/**
 * Reads WGSL in one pass over its syntax tree, which checks it and emits the IR.
 *
 * `ir/wgsl.ts` has the conventions of that IR. The tables at the top of `formats/wgsl` map operators, built-in
 * functions, textures and built-in values to it.
 */

import { decoration, decorationNumber } from '../../../ir/decorations.ts';
import { WGSL_DIALECT } from '../../../ir/dialect.ts';
import { BurnishError, Incomplete } from '../../../ir/error.ts';
import { ALL_FEATURES, Feature } from '../../../ir/features.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { checkSize, MAX_SOURCE_BYTES } from '../../../ir/limits.ts';
import { type EntryPoint, Module } from '../../../ir/module.ts';
import type { ShaderStage } from '../../../ir/stages.ts';
import { calleesFirst } from '../../../ir/walk.ts';
import { Wgsl } from '../../../ir/wgsl.ts';
import { Fault, fail, Lack, located } from '../../source/fault.ts';
import { type LineOptions, Lines } from '../../source/lines.ts';
import { STAGES } from '../interface.ts';
import { checkUniformity } from './check-uniformity.ts';
import { Callable, Context } from './context.ts';
import { Dependencies } from './dependencies.ts';
import type { StageInterface } from './entry-points.ts';
import { checkAssertion, evaluate } from './expressions.ts';
import { declareFunction } from './functions.ts';
import type { Operand } from './operand.ts';
import { Overrides, type OverrideValues } from './overrides.ts';
import { parse } from './parse.ts';
import { declareStruct } from './structs.ts';
import type { Fn, Global, Name } from './syntax.ts';
import { resolveType } from './type-names.ts';
import { constantValue } from './values.ts';
import { declareVariable } from './variables.ts';

export interface WgslReadOptions extends LineOptions {
  /** If false, what even a shader with an entry point lacks is left to other text. */
  readonly final?: boolean;
  /** For messages. */
  readonly file?: string;
  /** Values that take the place of overrides. */
  readonly overrides?: OverrideValues;
  /** The one entry point to keep. */
  readonly entry?: string;
  warn?(message: string): void;
}

/** For SPIR-V made from it. This is Vulkan 1.1's: the first with storage buffers and subgroups in its core. */
const SPIRV_1_3 = 0x10300;

/** `select` takes no matrix, array or struct, and no type has two layouts. */
const FEATURES = ALL_FEATURES & ~(Feature.CompositeSelects | Feature.LogicalCopies);

export function readWgsl(source: string, options: WgslReadOptions = {}): Module {
  checkSize('the WGSL', source.length, MAX_SOURCE_BYTES, options.file);
  const module = located(source, options.file, (text) => readProgram(text, options));
  if (options.entry !== undefined) keepEntryPoint(module, options.entry, options.file);
  return module;
}

function readProgram(text: string, options: WgslReadOptions): Module {
  const { extensions, diagnostics, globals } = parse(text);
  const module = new Module();
  module.version = SPIRV_1_3;
  module.dialect = WGSL_DIALECT;
  module.features = FEATURES;
  const cx = new Context(module, extensions, evaluate);
  if (options.keepsLines) cx.emitter.lines = new Lines(text, options.file);
  const overrides = new Overrides(cx, options.overrides ?? {});
  const dependencies = new Dependencies(globals);
  const stages = new Map<Global, StageInterface>();
  const declare = (global: Global): void => {
    const { node } = global;
    cx.emitter.locate(node.at);
    if (node.kind === 'const_assert') checkAssertion(cx, node.condition);
    else if (node.kind === 'struct') cx.globals.set(node.name, declareStruct(cx, node));
    else if (node.kind === 'fn') {
      const [callable, io] = declareFunction(cx, node);
      cx.globals.set(node.name, callable);
      if (io !== undefined) stages.set(global, io);
    } else if (node.kind === 'alias') cx.globals.set(node.name, resolveType(cx, node.type as Name));
    else if (node.kind === 'const') cx.globals.set(node.name, constantValue(cx, node));
    else cx.globals.set(node.name, node.kind === 'var' ? declareVariable(cx, node) : overrides.declare(node));
  };

  const ordered = dependencies.reachedFrom(globals);
  const isPiece = !globals.some(
    ({ node }) => node.kind === 'fn' && node.attributes.some(({ name }) => STAGES.has(name)),
  );
  const mayLack = isPiece || options.final === false;
  if (!mayLack) ordered.forEach(declare);
  const { declared, lack } = mayLack ? declareWhatIsComplete(cx, ordered, declare) : { declared: ordered };
  checkUniformity(
    {
      text,
      globals: declared,
      functions: module.functions,
      wholeSwizzles: cx.wholeSwizzles,
      isPiece: isPiece || lack !== undefined,
    },
    options.warn,
  );
  if (lack !== undefined) throw new Fault(lack.at, lack.message, Incomplete);
  overrides.finish(options.file);

  const filters = [...diagnostics].map(([rule, severity]) => decoration(Wgsl.Diagnostic, severity, rule));
  for (const [global, io] of stages) {
    const { name } = global.node as Fn;
    const used = staticallyUsed(cx, dependencies.reachedFrom([global]), io.stage, name);
    module.entryPoints.push({
      stage: STAGES.get(io.stage) as ShaderStage,
      name,
      func: (cx.globals.get(name) as Callable).func,
      decorations: [...io.modes, ...filters],
      interface: [...io.variables, ...used],
    });
  }
  return module;
}

/** A piece may lean on the text that it is joined to. What does not is still checked. */
function declareWhatIsComplete(
  cx: Context,
  ordered: readonly Global[],
  declare: (global: Global) => void,
): { declared: Global[]; lack: Lack | undefined } {
  const incomplete = new Set<string>();
  let lack: Lack | undefined;
  const isDeclared = (global: Global): boolean => {
    if (global.mentions.some(({ name }) => incomplete.has(name))) return false;
    try {
      declare(global);
      return true;
    } catch (thrown) {
      if (!(thrown instanceof Lack)) throw thrown;
      lack ??= thrown;
      cx.leaveDeclaration();
      return false;
    }
  };
  const declared: Global[] = [];
  for (const global of ordered) {
    if (isDeclared(global)) declared.push(global);
    else if (global.node.kind !== 'const_assert') incomplete.add(global.node.name);
  }
  return { declared, lack };
}

/** The variables among the declarations that an entry point reaches. Checks that its stage can run all of those. */
function staticallyUsed(cx: Context, reached: readonly Global[], stage: string, entry: string): Instruction[] {
  const variables: Instruction[] = [];
  const owners = new Map<string, string>();
  for (const { node } of reached) {
    if (node.kind !== 'var' && node.kind !== 'fn') continue;
    const meaning = cx.globals.get(node.name);
    if (meaning instanceof Callable) {
      const unfit = meaning.unfitFor.get(stage);
      if (unfit !== undefined) fail(unfit.at, `the ${stage} shader '${entry}' cannot use ${unfit.what}`);
      continue;
    }
    const variable = (meaning as Operand).value as Instruction;
    variables.push(variable);
    const binding = decorationNumber(variable, 'Binding');
    if (binding === undefined && variable.type.mode !== 'push') continue;
    const group = decorationNumber(variable, 'DescriptorSet');
    const place = binding === undefined ? 'immediate data' : `@group(${group}) @binding(${binding})`;
    if (owners.has(place)) fail(node.at, `'${entry}' uses both '${owners.get(place)}' and '${node.name}' as ${place}`);
    owners.set(place, node.name);
  }
  return variables;
}

function keepEntryPoint(module: Module, name: string, file: string | undefined): void {
  const { entryPoints } = module;
  const entry: EntryPoint | undefined = entryPoints.find((candidate) => candidate.name === name);
  if (entry === undefined) {
    const known = entryPoints.map((candidate) => `'${candidate.name}'`).join(', ') || 'none';
    throw new BurnishError(`there is no entry point '${name}': the shader has ${known}`, undefined, file);
  }
  module.entryPoints = [entry];
  const functions = new Set(calleesFirst([entry.func]));
  for (const { body } of module.functions.filter((func) => !functions.has(func))) body.removeFrom(body.first);
  module.functions = [...functions];
  const used = new Set(entry.interface);
  for (const variable of module.variables()) if (!used.has(variable)) variable.remove();
}
