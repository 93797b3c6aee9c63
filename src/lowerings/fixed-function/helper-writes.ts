/**
 * Keeps helper invocations from writing to buffers and images, for a GPU that would let them.
 *
 *     %old = atomic_iadd %p, …     %old = if %helper { yield undef } else { yield (atomic_iadd %p, …) }
 *
 * It asks with `is_helper`, which leaves the shader's inputs as they are. With `builtIn` it reads
 * `HelperInvocation` where it can, for a device that cannot demote.
 *
 * A function that another stage also calls cannot ask, and is left alone: inline it first.
 */

import { builtInOf } from '../../ir/decorations.ts';
import { Feature } from '../../ir/features.ts';
import { type Instruction, producedBy } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { Effect } from '../../ir/ops/op.ts';
import { BOOL, VOID } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { calleesFirst, someInstruction, walk } from '../../ir/walk.ts';
import { modulePass } from '../../passes/pass.ts';
import { eachStage, type Stage } from './stage.ts';

export const helperWrites = modulePass(
  {
    name: 'helper-writes',
    summary: "Skips a fragment shader's stores and atomics in helper invocations.",
    defaults: { builtIn: false as boolean },
  },
  ({ module }, { builtIn }) => {
    const others = calleesFirst(module.entryPoints.filter(({ stage }) => stage !== 'Fragment').map(({ func }) => func));
    const shared = new Set(others.map(({ body }) => body));
    return eachStage(module, ['Fragment'], (stage) => {
      const writes: Instruction[] = [];
      for (const body of stage.bodies) {
        if (shared.has(body)) continue;
        walk(body, (inst) => writesExternally(inst) && !isGuarded(inst) && writes.push(inst));
      }
      if (writes.length === 0) return false;
      const ask = helperQuery(stage, builtIn);
      for (const write of writes) guard(write, stage, ask);
      return true;
    });
  },
);

const EXTERNAL = new Set(['ssbo', 'global', 'texel']);

function writesExternally({ op, operands }: Instruction): boolean {
  if (!op.has(Effect.Writes) || op.has(Effect.Kills) || operands.length === 0) return false;
  const explicit = Op.explicitAccess(op);
  if ((explicit?.atomic ?? op) === Op.AtomicLoad) return false;
  return op === Op.ImageWrite || EXTERNAL.has((explicit?.addressing ?? operands[0].type).mode);
}

function isGuarded({ region }: Instruction): boolean {
  const branch = region?.owner;
  if (branch?.op !== Op.If || branch.regions[1] !== region) return false;
  const [condition] = branch.operands;
  const source = producedBy(condition, Op.Load)?.operands[0];
  return (
    condition.op === Op.IsHelper ||
    (source?.op === Op.Variable && builtInOf(source as Instruction) === 'HelperInvocation')
  );
}

/** The built-in needs no capability, but misses a demote, and from SPIR-V 1.6 has to be volatile. */
function helperQuery(stage: Stage, prefersBuiltIn: boolean): () => Value {
  const demotes = [...stage.bodies].some((body) =>
    someInstruction(body, ({ op }) => op === Op.Demote || op === Op.DemoteIf),
  );
  if (!prefersBuiltIn || demotes || !stage.module.mayUse(Feature.PlainHelperLoads) || !stage.hasVariables) {
    stage.allowDemote();
    return () => stage.emit(Op.IsHelper, []);
  }
  const builtIn = stage.requireBuiltIn('in', 'HelperInvocation', BOOL);
  return () => stage.load(stage.pointer(builtIn));
}

function guard(write: Instruction, stage: Stage, ask: () => Value): void {
  stage.replacing(write).flags = 0;
  const branch = stage.if(ask());
  const [skipped, done] = branch.regions;
  const hasResult = write.type !== VOID;
  if (hasResult) write.replaceUsesWith(branch.target.addParam(write.type));
  stage.atEnd(skipped).jump(branch.target, hasResult ? [stage.constants.undef(write.type)] : []);
  stage.atEnd(done).insert(write);
  stage.jump(branch.target, hasResult ? [write] : []);
}
