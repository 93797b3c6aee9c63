/** Locations for inputs and outputs, and what Vulkan asks of them and of the entry point. */
import { Builder } from '../../ir/builder.ts';
import { constantIndex } from '../../ir/constants.ts';
import { builtInOf, type DecorationKind, decoration, findDecoration, hasDecoration } from '../../ir/decorations.ts';
import { Essl, isBuiltInVariable, varyingsByName } from '../../ir/essl.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { arrayOf, isStageIo, pointerTo } from '../../ir/types.ts';
import type { Placement } from './placement.ts';

const DEPTH_MODES: Readonly<Record<string, DecorationKind>> = {
  depth_greater: 'DepthGreater',
  depth_less: 'DepthLess',
};

export function lowerStageInterface(module: Module, placement: Placement): void {
  const [entry] = module.entryPoints;
  const isFragment = entry.stage === 'Fragment';
  const variables = module.variables().filter(({ type }) => isStageIo(type.mode));
  const facingHost = variables.filter((own) => !isBuiltInVariable(own) && (own.type.mode === 'out') === isFragment);
  placement.locate('varyings', varyingsByName(module));
  placement.locate(entry.stage, facingHost);
  if (isFragment) add(entry, 'OriginUpperLeft');
  for (const variable of variables) {
    const { mode, element } = variable.type;
    if (isBuiltInVariable(variable)) lowerBuiltIn(module, variable, placement);
    if (mode === 'in') variable.decorations = variable.decorations.filter(({ kind }) => kind !== 'Invariant');
    if (isFragment && mode === 'in' && element.element.kind === 'int') add(variable, 'Flat');
  }
  spellOutInitializers(module, variables);
}

function lowerBuiltIn(module: Module, variable: Instruction, placement: Placement): void {
  const [entry] = module.entryPoints;
  const builtIn = builtInOf(variable);
  if (variable.type.element.kind === 'array' && !hasDecoration(variable, Essl.Redeclared))
    shorten(module, variable, placement);
  if (builtIn === 'FragDepth') {
    const promise = DEPTH_MODES[findDecoration(variable, Essl.Layout)?.args[0] as string];
    add(entry, 'DepthReplacing');
    if (promise !== undefined) add(entry, promise);
  } else if (builtIn === undefined) {
    const index = variable.name?.includes('Secondary') ? [decoration('Index', 1)] : [];
    variable.decorations = [...variable.decorations, decoration('Location', 0), ...index];
  }
}

/** `gl_FragData` and the distances are as long as the shader's indices need. */
function shorten({ constants }: Module, variable: Instruction, placement: Placement): void {
  const { mode, element: array } = variable.type;
  const reach = ({ op, operands }: Instruction): number =>
    Math.min(array.count, ((op === Op.Access ? constantIndex(operands[1]) : undefined) ?? Infinity) + 1);
  const needed = variable.users().reduce((most, user) => Math.max(most, reach(user)), 0);
  variable.type = pointerTo(mode, arrayOf(array.element, placement.lengthOf(variable.name, needed)));
  if (variable.operands.length > 0) variable.setOperands([constants.zero(variable.type.element)]);
}

/** Gives outputs their first values by stores at the start, which passes and translators understand better. */
export function spellOutInitializers(module: Module, outputs: readonly Instruction[]): void {
  const builder = new Builder(module).atStart(module.entryPoints[0].func.body);
  for (const output of outputs) {
    if (output.operands.length > 0) builder.store(output, output.operands[0]);
    output.setOperands([]);
  }
}

function add(holder: Pick<Instruction, 'decorations'>, kind: DecorationKind): void {
  if (!hasDecoration(holder, kind)) holder.decorations = [...holder.decorations, decoration(kind)];
}
