/**
 * In WGSL a continuing block sees what the loop's body declares. In the IR it does not, so what it
 * uses is handed over: a variable moves to before the loop, a pointer or handle is made again, and
 * any other value is carried by each `continue`.
 */
import { joinAt } from '../../../ir/builder.ts';
import { Cloner } from '../../../ir/clone.ts';
import { type Instruction, regionOf } from '../../../ir/instruction.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { Value } from '../../../ir/value.ts';
import { walk } from '../../../ir/walk.ts';

export function carryIntoContinuing(loop: Instruction): void {
  const [body, continuing] = loop.regions;
  const start = continuing.first;
  const join = joinAt(continuing);
  const carried = new Map<Value, Value>();

  const carry = (value: Value): Value => {
    const inst = value as Instruction;
    if (value.op === Op.Variable) {
      inst.moveBefore(loop);
      return value;
    }
    if (value.type.kind === 'pointer' || value.type.isHandle) {
      const copy = new Cloner().instruction(inst);
      mendOperands(copy);
      continuing.insert(copy, start);
      return copy;
    }
    for (const jump of join.jumps) jump.appendOperand(value);
    return Object.assign(join.addParam(value.type), { name: value.name });
  };

  const mendOperands = (inst: Instruction): void => {
    for (let index = 0; index < inst.operands.length; index++) {
      const operand = inst.operands[index];
      if (regionOf(operand) !== body) continue;
      if (!carried.has(operand)) carried.set(operand, carry(operand));
      inst.setOperand(index, carried.get(operand) as Value);
    }
  };

  walk(continuing, mendOperands);
}
