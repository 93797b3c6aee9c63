/**
 * Makes private the inputs or outputs that the neighbouring stage has no part in.
 *
 *     %c = var out f32x4 @Location(1)       %c = var private f32x4       if `used[1]` is 0
 *
 * `used` has a mask of components for each location: those that the next stage reads, or that the
 * previous one writes. Built-ins stay, and so do outputs that transform feedback captures or that
 * other invocations can read back. Later passes remove the code that fed the variable.
 */
import { isLowered } from '../../analysis/driver-state.ts';
import { componentsOf } from '../../analysis/locations.ts';
import { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { accessesOf, isDeclared } from '../../ir/pointers.ts';
import { type ShaderStage, sharesOutputs } from '../../ir/stages.ts';
import { Flag } from '../../ir/value.ts';
import { modulePass } from '../pass.ts';
import { declareLike, moveTo, reads, variablesOf } from './variables.ts';

export const removeUnusedIoVars = modulePass(
  {
    name: 'remove-unused-io-vars',
    summary: 'Makes private the inputs or outputs that the neighbouring stage has no part in.',
    // Nothing can be removed until the other stage is known, so by default no mode is.
    defaults: { mode: '' as string, used: [] as readonly number[] },
  },
  ({ module }, { mode, used }) => {
    const stages = module.entryPoints.map(({ stage }) => stage);
    if ((mode !== 'in' && mode !== 'out') || stages.length === 0) return false;
    const builder = new Builder(module);
    const unused = variablesOf(module, [mode]).filter((variable) =>
      stages.every((stage) => isUnused(variable, stage, used)),
    );
    for (const variable of unused) {
      const replacement = declareLike(builder.before(variable), variable, 'private', variable.type.element);
      replacement.setOperands([...variable.operands]);
      moveTo(variable, replacement);
    }
    return unused.length > 0;
  },
);

function isUnused(variable: Instruction, stage: ShaderStage, used: readonly number[]): boolean {
  const isOutput = variable.type.mode === 'out';
  // A vertex shader's inputs and a fragment shader's outputs face the application.
  if (stage === (isOutput ? 'Fragment' : 'Vertex')) return false;
  const accesses = accessesOf(variable);
  if (accesses === undefined || isLowered(variable) || variable.has(Flag.Pinned) || isDeclared(variable, 'Offset'))
    return false;
  const isShared = isOutput && sharesOutputs(stage);
  if (isShared && accesses.some((access) => reads(access, variable))) return false;
  const components = componentsOf(variable, stage);
  return components !== undefined && [...components].every(([location, mask]) => ((used[location] ?? 0) & mask) === 0);
}
