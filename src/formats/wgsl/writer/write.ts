/** Writes a module as WGSL. docs/wgsl.md says what the text keeps, and what form the module must have. */

import { SIGNED, Signs } from '../../../analysis/signs.ts';
import { Builder } from '../../../ir/builder.ts';
import { constantIndex, isConstant } from '../../../ir/constants.ts';
import { type Decorated, decorationNumber, findDecoration, hasDecoration } from '../../../ir/decorations.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Param } from '../../../ir/join.ts';
import type { EntryPoint, Func, Module } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import { Effect } from '../../../ir/ops/op.ts';
import { lastMemberOf, rootOf } from '../../../ir/pointers.ts';
import { isRawBuffer, VOID } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { calleesFirst, someInstruction, walkModule } from '../../../ir/walk.ts';
import { isWgsl, unsupported, Wgsl } from '../../../ir/wgsl.ts';
import { ADDRESS_SPACES, STAGES } from '../interface.ts';
import { Dependencies } from '../reader/dependencies.ts';
import { parse } from '../reader/parse.ts';
import { uniformityViolations, type Violation } from '../uniformity/index.ts';
import { Effects } from './effects.ts';
import { type Context, Expressions } from './expressions.ts';
import { HostNames, inPlainSight, isResource } from './host-names.ts';
import { formIdioms } from './idioms.ts';
import { Names } from './names.ts';
import { shortenPaths } from './short-paths.ts';
import { SIGN_RULES } from './sign-rules.ts';
import { declareInputs } from './stage-inputs.ts';
import { BodyWriter } from './statements.ts';
import { depthOf, render, SUM, squeeze } from './syntax.ts';
import { accessOf, isWrapper, Types } from './types.ts';

export interface WgslWriteOptions {
  readonly minify?: boolean;
  readonly mangleInterface?: boolean;
}

/** The specification promises 127 levels of braces. Dawn counts a statement and its block as two. */
const MAX_DEPTH = 62;

/** Takes a module that has been lowered for WGSL, and uses it up. */
export function writeWgsl(module: Module, options: WgslWriteOptions = {}): string {
  if (module.entryPoints.length === 0) unsupported('a module with no entry point');
  module.functions = calleesFirst(module.entryPoints.map(({ func }) => func));
  const { minify = false, mangleInterface = false } = options;
  const host = new HostNames(module, minify && mangleInterface);
  if (minify) for (const func of module.functions) shortenPaths(func, host, new Builder(module));
  formIdioms(module);
  const writer = new ModuleWriter(module, host, minify);
  const declarations = writer.cx.names.resolve(writer.declarations());
  const directives = writer.directives(declarations.join('')).map((directive) => `${directive};\n`);
  const texts = [...directives, ...declarations];
  if (minify) return squeeze(texts.join(''));
  const isLong = (text: string | undefined): boolean => text?.includes('{') === true;
  return texts
    .map((text, index) => (index > 0 && (isLong(text) || isLong(texts[index - 1])) ? `\n${text}` : text))
    .join('');
}

function violationsIn(text: string): Violation[] {
  const { globals } = parse(text);
  return uniformityViolations(new Dependencies(globals).reachedFrom(globals));
}

class ModuleWriter {
  readonly cx: Context;
  private readonly module: Module;
  private readonly from: Expressions;
  /** For the placeholder of each function, those that are in plain sight in its text. */
  private readonly mentions = new Map<string, readonly string[]>();

  constructor(module: Module, host: HostNames, minify: boolean) {
    const argumentFor = new Map<Value, Value>();
    walkModule(module, (inst) => {
      if (inst.op === Op.Call)
        for (const param of inst.callee.params) argumentFor.set(param, inst.operands[param.index]);
    });
    const names = new Names(minify);
    this.module = module;
    this.cx = {
      constants: module.constants,
      names,
      types: new Types(names, host, (length) => this.size(length)),
      signs: new Signs(module, SIGN_RULES),
      effects: new Effects(module),
      symbols: new Map(),
      argumentFor,
      host,
    };
    this.from = new Expressions(this.cx);
  }

  declarations(): string[] {
    const { module, cx } = this;
    const globals = module.globals.instructions().filter(({ op }) => op === Op.Variable || op === Op.SpecConstant);
    const texts = new Map<Instruction, string>();
    for (const global of globals) {
      if (global.op === Op.SpecConstant) texts.set(global, this.override(global));
      else if (this.isPhrase(global)) cx.symbols.set(global, this.from.operand(global, 0, 'exact').text);
      else if (global.type.mode !== 'in') texts.set(global, this.variable(global));
    }
    const entries = new Map(module.entryPoints.map((entry) => [entry.func, entry]));
    const functions = module.functions.map((func) => this.function(func, entries.get(func)));
    return [...cx.types.declarations, ...[...texts.values()].map((text) => `${text};\n`), ...functions];
  }

  /** Takes the rest of the text, since a browser's verdict on its uniformity depends on how it is written. */
  directives(declarations: string): string[] {
    const { module, cx } = this;
    const filters = module.entryPoints[0].decorations.filter(({ kind }) => kind === Wgsl.Diagnostic);
    const severities = new Map<unknown, unknown>(filters.map(({ args: [severity, rule] }) => [rule, severity]));
    for (const { rule, demand } of this.needsUniformity() ? violationsIn(declarations) : []) {
      if ((severities.get(rule) ?? 'error') !== 'error') continue;
      const what = rule === 'barrier' ? 'a barrier' : `'${demand.call.callee.name}'`;
      if (rule === 'barrier' || isWgsl(module)) unsupported(`${what} where control is not provably uniform`);
      // SPIR-V has no such rule, so there is no error to hide.
      severities.set(rule, 'off');
    }
    const extensions = [...cx.types.extensions].sort();
    return [
      ...(extensions.length > 0 ? [`enable ${extensions.join(', ')}`] : []),
      ...[...severities].map(([rule, severity]) => `diagnostic(${severity}, ${rule})`),
    ];
  }

  /** A minified table is a constant like any other, which is declared only if that pays. */
  private isPhrase(variable: Instruction): boolean {
    return this.cx.names.minify && this.cx.effects.isTable(variable) && variable.type.element.kind === 'array';
  }

  private needsUniformity(): boolean {
    return this.module.functions.some(({ body }) => someInstruction(body, ({ op }) => op.has(Effect.Convergent)));
  }

  private override(inst: Instruction): string {
    const { names, types, symbols } = this.cx;
    const given = findDecoration(inst, Wgsl.Override)?.args[0] as string | undefined;
    const id = given === undefined || hasDecoration(inst, Wgsl.Numbered) ? decorationNumber(inst, 'SpecId') : undefined;
    const name = given === undefined ? names.declare('global', inst.name ?? 'constant') : names.declare('fixed', given);
    symbols.set(inst, name);
    const rest = hasDecoration(inst, Wgsl.Required)
      ? `: ${types.of(inst.type, this.from.isSigned(inst))}`
      : ` = ${this.from.operand(inst, 0, 'default').text}`;
    return `${id === undefined ? '' : `@id(${id}) `}override ${name}${rest}`;
  }

  private variable(inst: Instruction): string {
    const { names, types, symbols, effects, constants, host } = this.cx;
    const { mode, element } = inst.type;
    const name = names.declare(host.kindOf(inst), inst.name || 'data');
    symbols.set(inst, name);
    if (effects.isTable(inst)) return `const ${name} = ${this.from.operand(inst, 0, 'exact').text}`;
    const [initial] = inst.operands;
    const isZero = initial === undefined || initial.op === Op.Undef || initial === constants.zero(element);
    const rest = isZero ? `: ${types.pointee(inst.type, inst)}` : ` = ${this.from.operand(inst, 0, 'default').text}`;
    const binding = decorationNumber(inst, 'Binding');
    const place =
      binding === undefined ? '' : `@group(${decorationNumber(inst, 'DescriptorSet') ?? 0}) @binding(${binding}) `;
    return `${place}var${mode === 'handle' ? '' : `<${spaceOf(mode)}${writable(mode, inst)}>`} ${name}${rest}`;
  }

  private function(func: Func, entry: EntryPoint | undefined): string {
    const { names, types, signs, symbols } = this.cx;
    const name = entry === undefined ? names.declare('global', func.name || 'f') : names.declare('fixed', entry.name);
    symbols.set(func, name);
    const inputs = entry === undefined ? [] : declareInputs(this.cx, entry, this.module.entryPoints);
    const params = [...inputs, ...func.params.map((param) => this.param(param))];
    const { returnType } = func;
    if (entry !== undefined) types.stageStructs.add(returnType);
    const attributes = isWrapper(returnType) ? types.attributes(returnType.members[0]) : '';
    const result =
      returnType === VOID ? '' : ` -> ${attributes}${types.of(returnType, signs.ofResult(func) === SIGNED)}`;
    const body = new BodyWriter(this.cx, func).write();
    const head = `${entry === undefined ? '' : `${this.stage(entry)}\n`}fn ${name}(${params.join(', ')})${result}`;
    if (depthOf(body) > MAX_DEPTH) unsupported(`statements that nest more than ${MAX_DEPTH} deep`);
    const text = render([{ head, body }]);
    this.mentions.set(name, inPlainSight(text));
    const idle = entry === undefined ? [] : this.idleResources(entry);
    return idle.length === 0 ? text : render([{ head, body: [...idle, ...body] }]);
  }

  private param(param: Param): string {
    const name = this.cx.names.declare('local', param.name || 'param');
    this.cx.symbols.set(param, name);
    return `${name}: ${this.paramType(param)}`;
  }

  /** A pipeline's layout has every resource that the entry point names, so the names stay though their uses went. */
  private idleResources({ func, interface: globals }: EntryPoint): string[] {
    if (!isWgsl(this.module)) return [];
    const reached = new Set([this.cx.symbols.get(func) as string]);
    for (const name of reached) for (const mentioned of this.mentions.get(name) ?? []) reached.add(mentioned);
    return globals.flatMap((global) => {
      const name = this.cx.symbols.get(global) as string;
      if (!isResource(global) || reached.has(name)) return [];
      return `_ = ${mentionOf(global, name)}`;
    });
  }

  /** The IR's types do not tell atomics, access modes or kinds of sampler: the arguments do. */
  private paramType(param: Param): string {
    const { types, argumentFor } = this.cx;
    const { type } = param;
    if (type.isHandle) return types.of(type, false, this.from.declarationOf(param));
    if (type.kind !== 'pointer') return types.of(type, this.from.isSigned(param));
    if (type.mode === 'handle') return types.of(type.element);
    if (type.mode !== 'ssbo' && type.mode !== 'shared') return `ptr<${spaceOf(type.mode)}, ${types.of(type.element)}>`;
    const variable = this.from.declarationOf(param);
    let holder: Decorated | undefined;
    for (let pointer = argumentFor.get(param); pointer && !holder; pointer = argumentFor.get(rootOf(pointer)))
      holder = lastMemberOf(pointer);
    return `ptr<${spaceOf(type.mode)}, ${types.pointee(type, holder ?? variable)}${writable(type.mode, variable)}>`;
  }

  private stage(entry: EntryPoint): string {
    const [stage] = [...STAGES].find(([, model]) => model === entry.stage) ?? unsupported(`${entry.stage} shaders`);
    if (stage !== 'compute') return `@${stage}`;
    const given = (findDecoration(entry, 'LocalSizeId') ?? findDecoration(entry, 'LocalSize'))?.args ?? [1];
    const sizes = given.map((size) => (typeof size === 'object' ? (constantIndex(size) ?? size) : Number(size)));
    while (sizes.length > 1 && sizes.at(-1) === 1) sizes.pop();
    const example = sizes.find((size) => typeof size === 'object');
    const texts = sizes.map((size) => (typeof size === 'number' ? size : this.size(size, example)));
    return `@compute @workgroup_size(${texts.join(', ')})${this.subgroupSize(entry)}`;
  }

  private subgroupSize(entry: EntryPoint): string {
    const size = findDecoration(entry, Wgsl.SubgroupSize)?.args[0];
    if (size === undefined) return '';
    this.cx.types.extensions.add('subgroup_size_control');
    return ` @subgroup_size(${typeof size === 'object' ? this.size(size) : size})`;
  }

  private size(value: Value, like = value): string {
    const { text, level } = this.from.of(value, !isConstant(like) && this.from.isSigned(like));
    return level > SUM ? `(${text})` : text;
  }
}

/** An expression that names a resource, whether or not it can be a value. */
function mentionOf({ type: { mode, element } }: Instruction, name: string): string {
  if (mode === 'handle') return element.kind === 'array' ? `${name}[0]` : name;
  return mode === 'ssbo' || isRawBuffer(element.part(0)) ? `&${name}` : name;
}

function spaceOf(mode: string): string {
  return [...ADDRESS_SPACES].find(([, known]) => known === mode)?.[0] ?? unsupported(`${mode} variables`);
}

function writable(mode: string, variable: Decorated): string {
  return mode === 'ssbo' && accessOf(variable) !== 'read' ? ', read_write' : '';
}
