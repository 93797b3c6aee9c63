/**
 * Keeps an output that is read back, or written more than once, in a function variable, and stores
 * it when the entry point returns.
 *
 *     if %c { store %out, %a }        if %c { store %t, %a }
 *     else { store %out, %b }         else { store %t, %b }
 *                                     store %out, (load %t)
 *
 * `vars-to-ssa` then removes the variable, and the arms are left without effects. This holds in
 * the stages whose outputs nobody sees before the end. The members of a block count one by one.
 */

import { Builder } from '../../ir/builder.ts';
import { constantIndex } from '../../ir/constants.ts';
import { type Instruction, producedBy } from '../../ir/instruction.ts';
import type { Func } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { accessesOf, allLanes, isPlainAccess, laneOf, lanesWritten, stepsOf, typeAt } from '../../ir/pointers.ts';
import { bodyOf } from '../../ir/region.ts';
import type { ShaderStage } from '../../ir/stages.ts';
import type { Value } from '../../ir/value.ts';
import { walk } from '../../ir/walk.ts';
import { modulePass } from '../pass.ts';
import { bodiesRunOnce, declareLike, inOrderOfUse, variablesOf } from './variables.ts';

const STAGES: readonly ShaderStage[] = ['Vertex', 'TessellationEvaluation', 'Fragment'];

export const outputsToTemporaries = modulePass(
  {
    name: 'outputs-to-temporaries',
    summary: 'Keeps an output that is read back or written more than once in a function variable until the end.',
  },
  ({ module }) => {
    const builder = new Builder(module);
    const returns = new Map<Func, Instruction[]>();
    const runOnce = bodiesRunOnce(module);
    let progress = false;
    for (const output of inOrderOfUse(variablesOf(module, ['out']).flatMap(partsOf))) {
      const body = bodyOf(output.accesses[0]);
      const entries = module.entryPoints.filter(({ func }) => func.body === body);
      if (!runOnce.has(body) || !entries.every(({ stage }) => STAGES.includes(stage))) continue;
      if (!output.accesses.every((access) => bodyOf(access) === body)) continue;
      const { func } = entries[0];
      const exits = returns.get(func) ?? returnsOf(func);
      returns.set(func, exits);
      if (output.accesses.length <= exits.length) continue;
      shadow(builder, output, func, exits);
      progress = true;
    }
    return progress;
  },
);

/** A scalar or vector that is an output, or a member of one. */
interface Output {
  readonly variable: Instruction;
  readonly steps: readonly Value[];
  /** Its loads and stores. */
  readonly accesses: Instruction[];
}

function partsOf(variable: Instruction): Output[] {
  const accesses = accessesOf(variable)?.filter(({ op }) => op !== Op.Access) ?? [];
  if (accesses.length < 2 || variable.operands.length > 0) return [];
  const depth = variable.type.element.kind === 'struct' ? 1 : 0;
  const parts = new Map<number | undefined, Output>();
  for (const access of accesses) {
    const steps = stepsOf(access.operands[0]).slice(0, depth);
    if (access.op === Op.Copy || !isPlainAccess(access) || steps.length < depth) return [];
    const member = depth === 0 ? undefined : constantIndex(steps[0]);
    const part = parts.get(member) ?? { variable, steps, accesses: [] };
    part.accesses.push(access);
    parts.set(member, part);
  }
  return [...parts.values()].filter(isFullyWritten);
}

/** A lane that the shader never writes should not get a store now. */
function isFullyWritten({ variable, steps, accesses }: Output): boolean {
  const type = typeAt(variable.type.element, steps);
  let written = 0;
  for (const access of accesses) {
    const [pointer] = access.operands;
    if (laneOf(pointer) === undefined && pointer.type.element !== type) return false;
    if (access.op === Op.Store) written |= lanesWritten(access) & ~lanesKept(access);
  }
  return type.isScalarOrVector && written === allLanes(type);
}

/** `colour.rgb = …` may be spelled as a store of all four lanes, one of which was just loaded from there. */
function lanesKept({ operands: [pointer, value] }: Instruction): number {
  const shuffle = producedBy(value, Op.Shuffle);
  if (shuffle === undefined || producedBy(shuffle.operands[0], Op.Load)?.operands[0] !== pointer) return 0;
  return shuffle.literals.reduce((kept, source, lane) => (source === lane ? kept | (1 << lane) : kept), 0);
}

function returnsOf(func: Func): Instruction[] {
  const found: Instruction[] = [];
  walk(func.body, (inst) => inst.op === Op.Return && found.push(inst));
  return found;
}

function shadow(builder: Builder, { variable, steps, accesses }: Output, func: Func, returns: Instruction[]): void {
  const temporary = declareLike(builder.atStart(func.body), variable, 'function', typeAt(variable.type.element, steps));
  const { sharesOutputs } = builder.module.dialect;
  if (sharesOutputs) builder.store(temporary, builder.load(builder.access(variable, steps)));
  // `colour.rgb = …` reads the output to keep its alpha. That is undefined, but drivers give 0 and shaders rely on it.
  else if (accesses.some(({ op }) => op === Op.Load))
    builder.store(temporary, builder.constants.zero(temporary.type.element));
  for (const access of accesses) {
    access.setOperand(0, builder.replacing(access).access(temporary, stepsOf(access.operands[0]).slice(steps.length)));
  }
  for (const exit of returns) builder.replacing(exit).store(builder.access(variable, steps), builder.load(temporary));
}
