/** The module-scope declarations: overrides, variables and functions. */

import { SIGNED, Signs } from '../../../analysis/signs.ts';
import { constantIndex, isConstant } from '../../../ir/constants.ts';
import { type Decorated, decorationNumber, findDecoration, hasDecoration, NONE } from '../../../ir/decorations.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Param } from '../../../ir/join.ts';
import type { EntryPoint, Func, Module } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import { lastMemberOf, rootOf } from '../../../ir/pointers.ts';
import { isRawBuffer, type Mode, VOID } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { walkModule } from '../../../ir/walk.ts';
import { unsupported, Wgsl } from '../../../ir/wgsl.ts';
import { Effects } from '../../structured/effects.ts';
import { type Expression, indexed, literal, type Name, unary, type Word, word } from '../../structured/expression.ts';
import type { Names } from '../../structured/names.ts';
import type { Attribute, FunctionDeclaration, Global, Parameter, Statement } from '../../structured/statement.ts';
import { ADDRESS_SPACES, STAGES } from '../interface.ts';
import type { Context } from './context.ts';
import { Expressions } from './expressions.ts';
import { type HostNames, inPlainSight, isResource } from './host-names.ts';
import { operation } from './operations.ts';
import { SIGN_RULES } from './sign-rules.ts';
import { declareInputs } from './stage-inputs.ts';
import { bodyOf } from './statements.ts';
import { accessOf, attribute, isWrapper, Types } from './types.ts';

export class Declarations {
  readonly cx: Context;
  private readonly module: Module;
  private readonly from: Expressions;
  /** For the name of each function, those that are in plain sight in its text. */
  private readonly mentions = new Map<Name, ReadonlySet<Name>>();

  constructor(module: Module, host: HostNames, names: Names) {
    const argumentFor = new Map<Value, Value>();
    walkModule(module, (inst) => {
      if (inst.op === Op.Call)
        for (const param of inst.callee.params) argumentFor.set(param, inst.operands[param.index]);
    });
    this.module = module;
    this.cx = {
      constants: module.constants,
      names,
      types: new Types(names, host, (length) => this.size(length)),
      signs: new Signs(module, SIGN_RULES),
      effects: new Effects(module, module.dialect.buffersMayOverlap),
      symbols: new Map(),
      functions: new Map(),
      floats: new Map(),
      argumentFor,
      host,
    };
    this.from = new Expressions(this.cx, operation);
  }

  /** All but the structs, which `Types` gathers meanwhile. */
  all(): (Global | FunctionDeclaration)[] {
    const { module, cx } = this;
    const globals: Global[] = [];
    for (const inst of module.globals.instructions()) {
      if (inst.op === Op.SpecConstant) globals.push(this.override(inst));
      else if (inst.op !== Op.Variable || inst.type.mode === 'in') continue;
      else if (this.isPhrase(inst)) cx.symbols.set(inst, this.from.operand(inst, 0, 'exact'));
      else globals.push(this.variable(inst));
    }
    const entries = new Map(module.entryPoints.map((entry) => [entry.func, entry]));
    return [...globals, ...module.functions.map((func) => this.function(func, entries.get(func)))];
  }

  /** A minified table is a constant like any other, which is declared only if that pays. */
  private isPhrase(variable: Instruction): boolean {
    return this.cx.names.minify && this.cx.effects.isTable(variable) && variable.type.element.kind === 'array';
  }

  private override(inst: Instruction): Global {
    const { names, types, symbols } = this.cx;
    const given = findDecoration(inst, Wgsl.Override)?.args[0] as string | undefined;
    const id = given === undefined || hasDecoration(inst, Wgsl.Numbered) ? decorationNumber(inst, 'SpecId') : undefined;
    const name = names.declare(given === undefined ? 'global' : 'fixed', given ?? inst.name ?? 'constant', true);
    symbols.set(inst, name);
    const attributes = id === undefined ? NONE : [attribute('id', [id])];
    const type = hasDecoration(inst, Wgsl.Required) ? types.of(inst.type, this.from.isSigned(inst)) : undefined;
    const value = type === undefined ? this.from.operand(inst, 0, 'default') : undefined;
    return { kind: 'global', attributes, keyword: word('override'), name, type, value };
  }

  private variable(inst: Instruction): Global {
    const { names, types, symbols, effects, constants, host } = this.cx;
    const { mode, element } = inst.type;
    const isTable = effects.isTable(inst);
    const name = names.declare(host.kindOf(inst), inst.name || 'data', isTable);
    symbols.set(inst, name);
    const [initial] = inst.operands;
    const isZero =
      !isTable && (initial === undefined || initial.op === Op.Undef || initial === constants.zero(element));
    const type = isZero ? types.pointee(inst.type, inst) : undefined;
    const value = isZero ? undefined : this.from.operand(inst, 0, isTable ? 'exact' : 'default');
    const binding = decorationNumber(inst, 'Binding');
    const group = decorationNumber(inst, 'DescriptorSet') ?? 0;
    const attributes = binding === undefined ? NONE : [attribute('group', [group]), attribute('binding', [binding])];
    const keyword = isTable
      ? word('const')
      : word('var', mode === 'handle' ? NONE : [spaceOf(mode), ...writable(mode, inst)]);
    return { kind: 'global', attributes, keyword, name, type, value };
  }

  private function(func: Func, entry: EntryPoint | undefined): FunctionDeclaration {
    const { names, types, signs, functions } = this.cx;
    const name = entry === undefined ? names.declare('global', func.name || 'f') : names.declare('fixed', entry.name);
    functions.set(func, name);
    const inputs = entry === undefined ? [] : declareInputs(this.cx, entry, this.module.entryPoints);
    const params = [...inputs, ...func.params.map((param) => this.param(param))];
    const { returnType } = func;
    if (entry !== undefined) types.stageStructs.add(returnType);
    const result =
      returnType === VOID
        ? undefined
        : {
            attributes: isWrapper(returnType) ? types.attributes(returnType.members[0]) : NONE,
            type: types.of(returnType, signs.ofResult(func) === SIGNED),
          };
    const body = bodyOf(this.cx, func);
    this.mentions.set(name, inPlainSight(body));
    if (entry === undefined) return { kind: 'function', attributes: NONE, name, params, result, body };
    const attributes = this.stage(entry);
    return { kind: 'function', attributes, name, params, result, body: this.idleResources(entry, name).concat(body) };
  }

  private param(param: Param): Parameter {
    const name = this.cx.names.declare('local', param.name || 'param');
    this.cx.symbols.set(param, name);
    return { attributes: NONE, name, type: this.paramType(param) };
  }

  /** A pipeline's layout has every resource that the entry point names, so the names stay though their uses went. */
  private idleResources(entry: EntryPoint, func: Name): Statement[] {
    if (!this.module.dialect.keepsNamedResources) return [];
    const reached = new Set([func]);
    for (const name of reached) for (const mentioned of this.mentions.get(name) ?? NONE) reached.add(mentioned);
    const idle: Statement[] = [];
    for (const resource of entry.interface.filter(isResource)) {
      const name = this.cx.symbols.get(resource) as Name;
      if (!reached.has(name)) idle.push({ kind: 'ignore', value: mentionOf(resource, name) });
    }
    return idle;
  }

  /** The IR's types do not tell atomics, access modes or kinds of sampler: the arguments do. */
  private paramType(param: Param): Expression {
    const { types, argumentFor } = this.cx;
    const { type } = param;
    if (type.isHandle) return types.of(type, false, this.from.declarationOf(param));
    if (type.kind !== 'pointer') return types.of(type, this.from.isSigned(param));
    if (type.mode === 'handle') return types.of(type.element);
    if (type.mode !== 'ssbo' && type.mode !== 'shared')
      return word('ptr', [spaceOf(type.mode), types.of(type.element)]);
    const variable = this.from.declarationOf(param);
    let holder: Decorated | undefined;
    for (let pointer = argumentFor.get(param); pointer && !holder; pointer = argumentFor.get(rootOf(pointer)))
      holder = lastMemberOf(pointer);
    return word('ptr', [spaceOf(type.mode), types.pointee(type, holder ?? variable), ...writable(type.mode, variable)]);
  }

  private stage(entry: EntryPoint): Attribute[] {
    const [stage] = [...STAGES].find(([, model]) => model === entry.stage) ?? unsupported(`${entry.stage} shaders`);
    if (stage !== 'compute') return [attribute(stage)];
    const given = (findDecoration(entry, 'LocalSizeId') ?? findDecoration(entry, 'LocalSize'))?.args ?? [1];
    const sizes = given.map((size) => (typeof size === 'object' ? (constantIndex(size) ?? size) : Number(size)));
    while (sizes.length > 1 && sizes.at(-1) === 1) sizes.pop();
    const example = sizes.find((size) => typeof size === 'object');
    const args = sizes.map((size) => (typeof size === 'number' ? literal(size) : this.size(size, example)));
    return [attribute(stage), { name: 'workgroup_size', args }, ...this.subgroupSize(entry)];
  }

  private subgroupSize(entry: EntryPoint): Attribute[] {
    const size = findDecoration(entry, Wgsl.SubgroupSize)?.args[0];
    if (size === undefined) return [];
    this.cx.types.extensions.add('subgroup_size_control');
    return [{ name: 'subgroup_size', args: [typeof size === 'object' ? this.size(size) : literal(size)] }];
  }

  private size(value: Value, like = value): Expression {
    return this.from.of(value, !isConstant(like) && this.from.isSigned(like));
  }
}

/** An expression that names a resource, whether or not it can be a value. */
function mentionOf({ type: { mode, element } }: Instruction, name: Name): Expression {
  if (mode === 'handle') return element.kind === 'array' ? indexed(name, literal(0)) : name;
  return mode === 'ssbo' || isRawBuffer(element.part(0)) ? unary('&', name) : name;
}

function spaceOf(mode: Mode): Word {
  return word([...ADDRESS_SPACES].find(([, known]) => known === mode)?.[0] ?? unsupported(`${mode} variables`));
}

function writable(mode: Mode, variable: Decorated): Word[] {
  return mode === 'ssbo' && accessOf(variable) !== 'read' ? [word('read_write')] : [];
}
