/**
 * Makes each entry point return its outputs, as a struct whose members have their decorations.
 *
 *     store %color, %c; store %depth, %d; return     return (construct %c, %d)
 */
import { Builder } from '../../ir/builder.ts';
import { builtInOf, decoration, NONE } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { EntryPoint, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { type Member, type Mode, member, pointerTo, structOf, type Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';
import { Wgsl } from '../../ir/wgsl.ts';
import { usersWithin } from '../wgsl/parts.ts';

export function returnOutputs(module: Module): void {
  const builder = new Builder(module);
  const structs: Type[] = [];
  for (const entry of module.entryPoints) {
    for (const input of variablesOf(entry, 'in'))
      if (builtInOf(input) === 'SampleMask') unwrapInput(input, entry, builder);
    const outputs = variablesOf(entry, 'out');
    if (outputs.length === 0) continue;
    const members = outputs.map((output) => memberFor(output, entry));
    const wrapper = members.length === 1 ? [decoration(Wgsl.Wrapper)] : NONE;
    const type =
      structs.find((known) => areAlike(known.members, members)) ?? structOf(members, `${entry.stage}Output`, wrapper);
    structs.push(type);

    const returns: Instruction[] = [];
    walk(entry.func.body, (inst) => inst.op === Op.Return && returns.push(inst));
    const values = outputs.map((output) => finalValues(output, returns, entry, builder));
    for (const [index, end] of returns.entries()) {
      const parts = values.map((each, at) =>
        builder.before(end).extract(each[index], isMask(outputs[at]) ? [0] : NONE),
      );
      end.setOperands([builder.before(end).construct(type, parts)]);
    }
    entry.func.returnType = type;
  }
  for (const variable of module.variables()) if (variable.type.mode === 'out') variable.remove();
}

function variablesOf(entry: EntryPoint, mode: Mode): Instruction[] {
  return entry.interface.filter((global) => global.type.mode === mode && !global.isRemoved);
}

/** SPIR-V's sample mask is an array of one. */
function isMask(variable: Instruction): boolean {
  return builtInOf(variable) === 'SampleMask';
}

function unwrapInput(input: Instruction, entry: EntryPoint, builder: Builder): void {
  const { element } = input.type;
  if (input.hasUses()) {
    const local = makeLocal(input, entry, builder);
    input.type = pointerTo('in', element.element);
    builder.store(local, builder.construct(element, [builder.load(input)]));
  } else input.type = pointerTo('in', element.element);
}

function memberFor(output: Instruction, entry: EntryPoint): Member {
  const { element } = output.type;
  const isDepth = builtInOf(output) === 'FragDepth';
  const modes = entry.decorations.filter(({ kind }) => isDepth && (kind === 'DepthLess' || kind === 'DepthGreater'));
  return member(isMask(output) ? element.element : element, output.name, [...output.decorations, ...modes]);
}

function areAlike(a: readonly Member[], b: readonly Member[]): boolean {
  const key = ({ name, decorations }: Member): string => JSON.stringify([name, decorations]);
  return a.length === b.length && a.every((field, at) => field.type === b[at].type && key(field) === key(b[at]));
}

/** What an output holds at each return: the value just stored, or else that of a variable in its place. */
function finalValues(
  output: Instruction,
  returns: readonly Instruction[],
  entry: EntryPoint,
  builder: Builder,
): Value[] {
  const users = output.users();
  if (users.length === 0) return returns.map(() => builder.constants.undef(output.type.element));
  const stores = new Map(users.filter(({ op }) => op === Op.Store).map((store) => [store.region, store]));
  if (users.length === returns.length && returns.every(({ region }) => stores.has(region))) {
    const values = returns.map(({ region }) => (stores.get(region) as Instruction).operands[1]);
    for (const store of users) store.remove();
    return values;
  }
  const local = makeLocal(output, entry, builder);
  return returns.map((end) => builder.before(end).load(local));
}

/** Puts a function variable in a global's place within one entry point, and leaves the cursor after it. */
export function makeLocal(global: Instruction, { func }: EntryPoint, builder: Builder): Instruction {
  const local = builder.atStart(func.body).variable('function', global.type.element, global.name);
  for (const user of global.users())
    if (func.body.contains(user.region)) user.setOperand(user.operands.indexOf(global), local);
  for (const user of usersWithin(builder, local))
    if (user.op === Op.Access) user.type = pointerTo('function', user.type.element);
  builder.after(local);
  return local;
}
