import type { Bits, Data } from '../../../ir/bits.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { Region } from '../../../ir/region.ts';
import type { Value } from '../../../ir/value.ts';
import { Abandoned, ENDLESS } from '../abandoned.ts';
import type { Invocation, Step } from '../invocation.ts';
import type { Label, ProgramMap } from '../program-map.ts';
import { type Meaning, type Semantics, waitFor } from './define.ts';

/** What `path` holds for each open loop: its address and its iteration. */
const LOOP_ENTRIES = 2;
const SUBGROUP_SCOPE = 3;

/** Sets the params from the values, all at once, and goes to the label. */
function transfer(program: ProgramMap, label: Label, params: readonly Value[], values: readonly Value[]): Step {
  const sources = program.slotsOf(values);
  const targets = program.slotsOf(params);
  const held: Data[] = sources.map(() => undefined);
  return (invocation) => {
    const { registers, run } = invocation;
    for (let i = 0; i < sources.length; i++) held[i] = registers[sources[i]];
    for (let i = 0; i < sources.length; i++) registers[targets[i]] = held[i];
    invocation.pc = label.pc;
    if (label.region >= 0) run.enter(label.region, invocation.index);
  };
}

const jump: Meaning = ({ op, target, operands }, program) => {
  const go = transfer(program, program.labelOf(target.region ?? target), target.params, operands);
  if (op !== Op.Break && op !== Op.Repeat) return go;
  return (invocation) => {
    const { path } = invocation;
    if (op === Op.Repeat) path[path.length - 1]++;
    else for (let i = 0; i < LOOP_ENTRIES; i++) path.pop();
    go(invocation);
  };
};

function entry(construct: Instruction, region: Region, program: ProgramMap): Step {
  const edge = construct.edges.find(({ target }) => target.region === region);
  return edge === undefined ? transfer(program, program.labelOf(region), [], []) : jump(edge, program);
}

/** Nothing can be seen of a helper, so one that has lost its way just stops. */
export function undefinedBranch(invocation: Invocation): void {
  if (!invocation.isHelper) throw new Abandoned('branches on an undefined value');
  invocation.kill();
}

function branch(condition: number, ifTrue: Step, ifFalse: Step): Step {
  return (invocation) => {
    const value = invocation.registers[condition];
    (value === undefined ? undefinedBranch : value ? ifTrue : ifFalse)(invocation);
  };
}

const ifElse: Meaning = (inst, program) =>
  branch(
    program.slotOf(inst.operands[0]),
    entry(inst, inst.regions[0], program),
    entry(inst, inst.regions[1], program),
  );

const repeatIf: Meaning = ({ operands, edges }, program) =>
  branch(program.slotOf(operands[0]), jump(edges[0], program), jump(edges[1], program));

const switchCases: Meaning = (inst, program) => {
  const selector = program.slotOf(inst.operands[0]);
  const cases = new Map<Data, Step>();
  let otherwise: Step = undefinedBranch;
  for (const region of inst.regions) {
    const enter = entry(inst, region, program);
    for (const label of region.labels) cases.set(label, enter);
    if (region.isDefault) otherwise = enter;
  }
  if (inst.regions.length > 1) cases.set(undefined, undefinedBranch);
  return (invocation) => (cases.get(invocation.registers[selector] as Bits) ?? otherwise)(invocation);
};

/** Rust compiles a panic to a loop that does nothing for ever. */
export function isIdleLoop({ regions }: Instruction): boolean {
  return regions.every(({ isEmpty, terminator: { op } }) => isEmpty && (op === Op.Continue || op === Op.Repeat));
}

const loop: Meaning = (inst, program) => {
  if (isIdleLoop(inst)) {
    return () => {
      throw new Abandoned(ENDLESS);
    };
  }
  const enter = entry(inst, inst.regions[0], program);
  return (invocation) => {
    invocation.path.push(invocation.pc, 0);
    enter(invocation);
  };
};

const call: Meaning = (inst, program) => {
  const { callee, operands } = inst;
  const enter = transfer(program, program.labelOf(callee.body), callee.params, operands);
  const result = program.slotOf(inst);
  return (invocation) => {
    invocation.path.push(invocation.pc, result);
    enter(invocation);
  };
};

const returnFrom: Meaning = ({ operands }, program) => {
  const [value] = program.slotsOf(operands);
  const openEntries = program.loopDepth * LOOP_ENTRIES;
  return (invocation) => {
    const { path, registers } = invocation;
    invocation.returned = value === undefined ? undefined : registers[value];
    for (let i = 0; i < openEntries; i++) path.pop();
    if (path.length === 0) invocation.isRunning = false;
    else {
      registers[path.pop() as number] = invocation.returned;
      invocation.pc = path.pop() as number;
    }
  };
};

const unreachable: Meaning = () => () => {
  throw new Abandoned('reaches code marked unreachable');
};

const barrier: Meaning = ({ operands }, program) => {
  const scope = program.slotOf(operands[0]);
  return waitFor((group) => {
    if (group[0].registers[scope] === SUBGROUP_SCOPE) return;
    for (const invocation of group) invocation.barriers++;
    group[0].run.storage.passBarrier();
  });
};

const nothing = (): void => undefined;

export const CONTROL: Semantics = [
  ...[Op.Yield, Op.Leave, Op.Fallthrough, Op.Break, Op.Continue, Op.Repeat].map((op) => [op, jump] as const),
  [Op.If, ifElse],
  [Op.Switch, switchCases],
  [Op.Loop, loop],
  [Op.RepeatIf, repeatIf],
  [Op.Call, call],
  [Op.Return, returnFrom],
  [Op.Unreachable, unreachable],
  [Op.ControlBarrier, barrier],
  // Every write is visible to all at once.
  [Op.MemoryBarrier, () => nothing],
];
