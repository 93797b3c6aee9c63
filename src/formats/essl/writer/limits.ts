/** What the header of a `for`, WebGL 1's rules for indices and a lack of `highp` demand of the form of values. */
import { isConstant } from '../../../ir/constants.ts';
import { hasDecoration } from '../../../ir/decorations.ts';
import { beyondEssl, Essl, hasWebgl1Limits } from '../../../ir/essl.ts';
import { type Instruction, isInstruction } from '../../../ir/instruction.ts';
import type { Func } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import { rootOf } from '../../../ir/pointers.ts';
import type { Region } from '../../../ir/region.ts';
import { isMergeable } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { walk } from '../../../ir/walk.ts';
import type { Demands } from '../../structured/bindings.ts';
import type { Context } from './context.ts';

/** The most operations in text that must be one expression. */
const MAX_SIZE = { index: 200, fragCoord: 32, repeated: 2 };

/** The param that a loop steps in its header. */
export function counterOf({ regions: [, continuing] }: Instruction): Value | undefined {
  return continuing.isEmpty ? undefined : continuing.first?.operands[0];
}

export function demandsOf({ body }: Func, { module, version, stage }: Context): Demands {
  const counters = new Set<Value>();
  const nested = new Set<Value>();
  walk(body, (inst) => {
    const { op, type, operands } = inst;
    const counter = op === Op.Loop ? counterOf(inst) : undefined;
    if (counter !== undefined && (version === 100 || !isResult(counter, inst))) counters.add(counter);
    if (version !== 100 || (op !== Op.Access && op !== Op.ExtractDynamic)) return;
    if (stage === 'Vertex' && type.mode === 'handle' && isMergeable(type.element)) return;
    for (const index of operands.slice(1)) {
      const parts: Value[] = [];
      if (isMadeOf(counters, index, parts)) for (const part of parts) nested.add(part);
      else if (hasWebgl1Limits(module)) beyondEssl('this index in WebGL 1');
    }
  });
  if (hasDecoration(module.entryPoints[0], Essl.NoHighp)) for (const value of madeOfFragCoord(body)) nested.add(value);
  return { counters, nested };
}

/** Whether the code after the loop can read the counter's own variable, which is then declared before the loop. */
function isResult(counter: Value, { results, exits }: Instruction): boolean {
  const passes = results.map(({ index }) => exits.filter(({ operands }) => operands[index] === counter).length);
  return passes.includes(exits.length) && passes.every((count) => count === 0 || count === exits.length);
}

/** Whether it is computed from counters and constants alone. `parts` gets the operations. */
function isMadeOf(counters: ReadonlySet<Value>, value: Value, parts: Value[]): boolean {
  if (isConstant(value) || counters.has(value)) return true;
  if (!isInstruction(value) || value.op.evaluator === undefined || parts.push(value) > MAX_SIZE.index) return false;
  return value.operands.every((operand) => isMadeOf(counters, operand, parts));
}

/** Drivers compute with `gl_FragCoord` at `highp`, which a variable would lose in a shader that may not name it. */
function madeOfFragCoord(body: Region): Value[] {
  const sizes = new Map<Value, number>();
  walk(body, (inst) => {
    const { op, operands } = inst;
    if (op === Op.Load && rootOf(operands[0]).name === 'gl_FragCoord') sizes.set(inst, 0);
    if (op.evaluator === undefined || !operands.some((operand) => sizes.has(operand))) return;
    const isPath = op === Op.Extract || op === Op.Shuffle;
    const size = operands.reduce((sum, operand) => sum + (sizes.get(operand) ?? 0), isPath ? 0 : 1);
    // What has a name was in a variable in the source too.
    if ((isPath || inst.name === undefined) && size <= MAX_SIZE.fragCoord) sizes.set(inst, size);
  });
  return [...sizes].filter(([value, size]) => size <= MAX_SIZE.repeated || value.hasOneUse()).map(([value]) => value);
}
