/** The params of an entry point. Each input is one of its own, unless a struct is needed or is shorter. */

import { builtInOf, type Decorated, decorationNumber, NONE } from '../../../ir/decorations.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { EntryPoint } from '../../../ir/module.ts';
import { member, structOf, type Type } from '../../../ir/types.ts';
import { member as memberOf } from '../../structured/expression.ts';
import type { Parameter } from '../../structured/statement.ts';
import { BUILTIN_FUNCTIONS } from '../functions.ts';
import type { Context } from './context.ts';
import { Printer } from './print.ts';
import { isWrapper } from './types.ts';

/** Gives each input its symbol. `entries` are all those of the module. */
export function declareInputs(cx: Context, entry: EntryPoint, entries: readonly EntryPoint[]): Parameter[] {
  const { names, types, symbols, host } = cx;
  const declared = entry.interface.filter(({ type }) => type.mode === 'in');
  const inputs = declared.filter(({ isRemoved }) => !isRemoved);
  const [struct, members] = attributeStruct(cx, inputs) ?? vertexOutput(cx, entry, declared, entries) ?? [];
  const params: Parameter[] = [];
  if (struct !== undefined && members !== undefined) {
    const param = names.declare('local', 'input');
    types.stageStructs.add(struct);
    for (const [index, input] of members.entries())
      if (input) symbols.set(input, memberOf(param, types.member(struct, index)));
    params.push({ attributes: NONE, name: param, type: types.of(struct) });
  }
  for (const input of inputs.filter((candidate) => !members?.includes(candidate))) {
    const name = names.declare(host.has(input) ? 'input' : 'local', input.name || 'param');
    symbols.set(input, name);
    params.push({ attributes: types.attributes(input), name, type: types.of(input.type.element) });
  }
  return params;
}

/** A struct, and the input that each of its members is. */
type Grouping = [Type, readonly (Instruction | undefined)[]];

/** As a param, an attribute that keeps its name could hide something that the body needs. */
function attributeStruct({ host }: Context, inputs: readonly Instruction[]): Grouping | undefined {
  const wouldHide = (name = ''): boolean => host.globals.has(name) || BUILTIN_FUNCTIONS.has(name);
  if (!inputs.some((input) => host.has(input) && wouldHide(input.name))) return undefined;
  const members = inputs.map(({ type, name, decorations }) => member(type.element, name, decorations));
  const struct = structOf(members, 'VertexInput');
  host.add(struct);
  return [struct, inputs];
}

/** What a vertex shader returns, if the fragment shader declared all of it, and saves by not spelling it again. */
function vertexOutput(
  cx: Context,
  entry: EntryPoint,
  declared: readonly Instruction[],
  entries: readonly EntryPoint[],
): Grouping | undefined {
  if (!cx.names.minify || entry.stage !== 'Fragment') return undefined;
  const attributes = (holder: Decorated): string => {
    const printer = new Printer(false);
    printer.attributes(cx.types.attributes(holder));
    return printer.out.text;
  };
  const isTwin = (input: Instruction, field: Decorated & { type: Type }): boolean =>
    builtInOf(field) === 'Position'
      ? builtInOf(input) === 'FragCoord'
      : decorationNumber(input, 'Location') === (decorationNumber(field, 'Location') ?? -1) &&
        input.type.element === field.type &&
        attributes(input) === attributes(field);
  const saving = (input: Instruction | undefined): number =>
    input === undefined || input.isRemoved ? 0 : `${attributes(input)}a:b`.length - 2 * mentionsOf(input);
  let best: Grouping | undefined;
  let most = 'a:b,'.length;
  for (const { stage, func } of entries) {
    const struct = func.returnType;
    if (stage !== 'Vertex' || isWrapper(struct)) continue;
    const members = struct.members.map((field) => declared.find((input) => isTwin(input, field)));
    // Any fragment shader may ask for its position.
    if (members.some((input, index) => input === undefined && builtInOf(struct.members[index]) !== 'Position'))
      continue;
    const saved = members.reduce((sum, input) => sum + saving(input), 0);
    if (saved > most) [best, most] = [[struct, members], saved];
  }
  return best;
}

function mentionsOf(input: Instruction): number {
  return input.users().reduce((sum, load) => sum + load.users().length, 0);
}
