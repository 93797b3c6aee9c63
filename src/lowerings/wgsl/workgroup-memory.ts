/** Workgroup memory starts as zeros in WGSL and undefined in Vulkan, where its types may have no layout. */

import { Builder } from '../../ir/builder.ts';
import { builtInDecoration, builtInOf, findDecoration, NONE } from '../../ir/decorations.ts';
import { BurnishError } from '../../ir/error.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { EntryPoint, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { I32, type Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { workgroupBarrier } from './expansions.ts';
import { layoutsOnlyFor } from './layouts.ts';
import { countedLoop, forEachPart, loadByParts, usersWithin } from './parts.ts';

export function lowerWorkgroupMemory(module: Module): void {
  const builder = new Builder(module);
  const plain = layoutsOnlyFor(new Set());
  for (const variable of module.variables()) {
    if (variable.type.mode !== 'shared') continue;
    variable.setOperands(NONE);
    if (contains(variable.type.element, isLaidOut)) retype(builder, variable, plain(variable.type));
  }
  for (const entry of module.entryPoints) fillWithZeros(builder, entry);
}

function isLaidOut({ stride, members }: Type): boolean {
  return stride > 0 || members[0]?.decorations.length > 0;
}

function contains(whole: Type, test: (type: Type) => boolean): boolean {
  const types = new Set([whole]);
  for (const type of types) {
    if (test(type)) return true;
    for (const part of [type.element, ...type.members.map((field) => field.type)]) types.add(part);
  }
  return false;
}

function retype(builder: Builder, variable: Instruction, type: Type): void {
  const users = usersWithin(builder, variable);
  const isLeaf = ({ isAggregate }: Type): boolean => !isAggregate;
  variable.type = type;
  for (const user of users) {
    const [pointer, value] = user.operands;
    if (user.op === Op.Access) user.type = Op.Access.signature.infer(user.operands, NONE) as Type;
    else if (!pointer.type.element.isAggregate) continue;
    else if (user.op === Op.Load)
      loadByParts(builder, user, isLeaf, (steps) => builder.load(builder.access(pointer, steps)));
    else {
      const whole = builder.before(user).variable('function', value.type);
      builder.store(whole, value);
      forEachPart(builder, value.type, isLeaf, (steps) =>
        builder.store(builder.access(pointer, steps), builder.load(builder.access(whole, steps))),
      );
      user.remove();
    }
  }
}

/** The invocations share out the elements of each outermost array. The first of them takes what is in no array. */
function fillWithZeros(builder: Builder, entry: EntryPoint): void {
  const variables = entry.interface.filter((global) => global.type.mode === 'shared' && global.hasUses());
  if (variables.length === 0) return;
  const { constants } = builder;
  const indexVariable = invocationIndex(builder, entry);
  const invocation = builder.atStart(entry.func.body).load(indexVariable);
  const size = findDecoration(entry, 'LocalSize') ?? findDecoration(entry, 'LocalSizeId');
  if (size === undefined) throw new BurnishError(`'${entry.name}' uses workgroup memory but has no workgroup size`);
  const invocations = size.args
    .map((arg) => (typeof arg === 'number' ? constants.i32(arg) : (arg as Value)))
    .reduce((product, factor) => builder.emit(Op.IMul, [product, factor]));

  const isArray = ({ kind }: Type): boolean => kind === 'array';
  const hasNoArray = (type: Type): boolean => !contains(type, isArray);
  const clear = (pointer: Value): void =>
    forEachPart(builder, pointer.type.element, hasNoArray, (steps) => {
      const part = builder.access(pointer, steps);
      builder.store(part, constants.zero(part.type.element));
    });
  const singles: Value[] = [];
  for (const variable of variables) {
    forEachPart(
      builder,
      variable.type.element,
      (type) => isArray(type) || hasNoArray(type),
      (steps) => {
        const part = builder.access(variable, steps);
        const { kind, count, specLength = constants.i32(count) } = part.type.element;
        if (kind !== 'array') singles.push(part);
        else countedLoop(builder, invocation, specLength, invocations, (index) => clear(builder.access(part, [index])));
      },
    );
  }
  if (singles.length > 0) {
    const first = builder.if(builder.emit(Op.IEq, [invocation, constants.i32(0)]));
    builder.atEnd(first.regions[0]);
    for (const single of singles) clear(single);
    for (const arm of first.regions) builder.atEnd(arm).jump(first.target);
    builder.after(first);
  }
  workgroupBarrier(builder);
}

function invocationIndex(builder: Builder, entry: EntryPoint): Instruction {
  let variable = entry.interface.find((global) => builtInOf(global) === 'LocalInvocationIndex');
  if (variable === undefined) {
    variable = builder.atEnd(builder.module.globals).variable('in', I32);
    variable.decorations = [builtInDecoration('LocalInvocationIndex')];
    entry.interface.push(variable);
  }
  return variable;
}
