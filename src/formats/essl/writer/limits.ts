/** What the header of a `for` and WebGL 1's rules for indices demand of the form of values. */
import { isConstant } from '../../../ir/constants.ts';
import { beyondEssl, hasWebgl1Limits } from '../../../ir/essl.ts';
import { type Instruction, isInstruction } from '../../../ir/instruction.ts';
import type { Func } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import { isMergeable } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { walk } from '../../../ir/walk.ts';
import type { Demands } from '../../structured/bindings.ts';
import type { Context } from './context.ts';

/** The most operations in the text of one index. */
const MAX_INDEX_SIZE = 200;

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
  if (!isInstruction(value) || value.op.evaluator === undefined || parts.push(value) > MAX_INDEX_SIZE) return false;
  return value.operands.every((operand) => isMadeOf(counters, operand, parts));
}
