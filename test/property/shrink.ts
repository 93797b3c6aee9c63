/** Cuts a failing program down, one edit at a time, until no edit keeps it failing. */
import { cloneModule } from '../../src/ir/clone.ts';
import type { Instruction } from '../../src/ir/instruction.ts';
import type { Func, Module } from '../../src/ir/module.ts';
import * as Op from '../../src/ir/ops/index.ts';
import type { Region } from '../../src/ir/region.ts';
import { InvalidIrError, validate } from '../../src/ir/validate.ts';
import type { Value } from '../../src/ir/value.ts';
import { joinsOf, walkModule } from '../../src/ir/walk.ts';

/** Makes the program smaller. It may also make it invalid or undefined, and is then taken back. */
type Edit = () => void;

export function shrink(program: Module, stillFails: (candidate: Module) => boolean): Module {
  let best = program;
  for (let hasShrunk = true; hasShrunk; ) {
    hasShrunk = false;
    for (let index = 0; ; ) {
      const candidate = cloneModule(best);
      const edit = editsOf(candidate)[index];
      if (edit === undefined) break;
      edit();
      if (isValid(candidate) && stillFails(candidate)) [best, hasShrunk] = [candidate, true];
      else index++;
    }
  }
  return best;
}

function isValid(module: Module): boolean {
  try {
    validate(module);
    return true;
  } catch (error) {
    if (error instanceof InvalidIrError) return false;
    throw error;
  }
}

/** The edits that remove most come first. */
function editsOf(module: Module): Edit[] {
  const instructions: Instruction[] = [];
  walkModule(module, (inst) => instructions.push(inst));
  const isEffect = (inst: Instruction): boolean => !inst.op.isTerminator && !inst.hasUses();
  const constructs = instructions.filter((inst) => inst.op.isConstruct);
  const edits = [
    ...constructs.map((construct) => () => drop(module, construct)),
    ...instructions.filter((inst) => isEffect(inst) && !inst.op.isConstruct).map((inst) => () => drop(module, inst)),
    ...constructs.flatMap((construct) => construct.regions.map((region) => () => unwrap(construct, region))),
    ...constructs.flatMap(joinsOf).flatMap((join) =>
      join.params.map((param) => () => {
        param.replaceUsesWith(module.constants.zero(param.type));
        join.removeParams((other) => other === param);
      }),
    ),
    ...instructions
      .filter((inst) => inst.hasUses() && inst.type.kind !== 'pointer')
      .flatMap((inst) => {
        const standIns = [module.constants.zero(inst.type), ...inst.operands.filter(({ type }) => type === inst.type)];
        return standIns.map((standIn) => () => dropFor(inst, standIn));
      }),
  ];
  const dropFunction = (func: Func): void => {
    func.body.removeFrom(func.body.first);
    module.functions = module.functions.filter((other) => other !== func);
  };
  // The fault may lie in a function that is never called, so each is tried by itself.
  return [...module.functions.map((func) => () => dropFunction(func)), ...edits];
}

function drop(module: Module, inst: Instruction): void {
  if (inst.op.isConstruct)
    for (const result of inst.results) result.replaceUsesWith(module.constants.zero(result.type));
  dropFor(inst, inst);
}

/** Takes along the code that only `inst` used. */
function dropFor(inst: Instruction, standIn: Value): void {
  const { operands } = inst;
  inst.replaceWith(standIn);
  for (const operand of operands as Instruction[]) {
    const isLocal = operand.region?.last?.op.isTerminator === true;
    if (isLocal && !operand.hasUses() && operand.op !== Op.Call) dropFor(operand, operand);
  }
}

/** Puts one run of a region in the place of its construct. */
function unwrap(construct: Instruction, region: Region): void {
  const parent = construct.region as Region;
  const entry = construct.edges.find((edge) => edge.target === region.join);
  if (entry !== undefined) for (const param of entry.target.params) param.replaceUsesWith(entry.operands[param.index]);
  const { terminator } = region;
  const staysInside = terminator.join?.owner === construct || terminator.op === Op.RepeatIf;
  if (terminator.join === construct.target) {
    for (const result of construct.results) result.replaceUsesWith(terminator.operands[result.index]);
  }
  parent.insertRange(region.first, staysInside ? terminator : undefined, construct);
  if (staysInside) construct.remove();
  else parent.removeFrom(construct);
}
