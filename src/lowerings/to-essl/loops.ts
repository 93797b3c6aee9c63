/**
 * Brings every loop into the form of a `for`, since GLSL has no continuing region.
 *
 *     loop (%i = 0, …) { %t = slt %i, 8; if %t {} else { break }; …; continue … }
 *     continuing (…) { %j = iadd %i, 1; repeat %j, … }
 *
 * The continuing region keeps only the step of a counter, and the rest goes before each `continue`. The counter's test
 * comes first, and passes only params out. Under WebGL 1's limits every loop has both, made of constants.
 */
import { traceLoop } from '../../analysis/loops.ts';
import { Builder, joinAt } from '../../ir/builder.ts';
import { Cloner } from '../../ir/clone.ts';
import { type Constant, isConstant } from '../../ir/constants.ts';
import { beyondEssl, esslVersionOf, hasWebgl1Limits } from '../../ir/essl.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { isParam, type Param } from '../../ir/join.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import type { Region } from '../../ir/region.ts';
import { I32 } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { constructsInnerFirst } from '../../ir/walk.ts';
import { otherArm, replaceWithRegion, undefsFor } from '../../passes/control-flow/edit.ts';
import { Folder } from '../../rules/folder.ts';
import { type Counter, countersOf, isFixed, type Test, testOf } from './counters.ts';

const TRACE_LIMITS = { maxIterations: 1 << 14, maxSize: 1 << 20 };

/** `a < b` fails where `b <= a` holds: a counter that is made of constants is no NaN. */
const OPPOSITES: ReadonlyMap<OpInfo, OpInfo> = new Map([
  [Op.FLt, Op.FLe],
  [Op.FLe, Op.FLt],
]);

export function shapeLoops(module: Module): boolean {
  const builder = new Builder(module);
  const loops = module.functions.flatMap(({ body }) => constructsInnerFirst(body)).filter(({ op }) => op === Op.Loop);
  for (const loop of loops) if (!loop.isRemoved) emptyContinuing(loop, formHeader(loop, builder), builder);
  return loops.length > 0;
}

function formHeader(loop: Instruction, builder: Builder): Counter | undefined {
  const { module } = builder;
  const isLimited = hasWebgl1Limits(module);
  const counters = countersOf(loop).filter((counter) => !isLimited || isFixed(counter));
  const test = testOf(loop, counters, (bound) => (isLimited ? isConstant(bound) : !loop.encloses(bound)));
  if (test !== undefined) moveTestToTop(loop, test, esslVersionOf(module) === 100, builder);
  return test?.counter ?? (isLimited ? addTest(loop, counters[0], builder) : counters[0]);
}

function moveTestToTop(loop: Instruction, test: Test, hidesCounter: boolean, builder: Builder): void {
  const { counter, comparison, goesOnIf, branch, exit, connective } = test;
  const passed = new Set<Value>(hidesCounter ? [counter.param] : []);
  const results = exit.operands.map((value) => {
    const isOwn = value.op === Op.Undef || (loop.encloses(value) && !passed.has(value));
    passed.add(value);
    return isOwn ? value : carrierOf(loop, value);
  });
  const { op, operands, flags } = comparison;
  const opposite = !goesOnIf && isFixed(counter) && operands.some(isConstant) ? OPPOSITES.get(op) : undefined;
  builder.atStart(loop.regions[0]).flags = flags;
  const condition =
    opposite === undefined ? builder.emit(op, [...operands]) : builder.emit(opposite, operands.toReversed());
  breakUnless(loop, condition, goesOnIf || opposite !== undefined, results, builder);
  if (connective === undefined) replaceWithRegion(branch, otherArm(exit.region as Region));
  else connective[0].replaceWith(connective[0].operands[1 - connective[1]]);
}

/** A new param that always equals the value, so that the value is in a variable of its own when the test fails. */
function carrierOf(loop: Instruction, value: Value): Param {
  const header = joinAt(loop.regions[0]);
  const carrier = header.addParam(value.type);
  const isCarried = isParam(value) && value.join === header;
  if (isCarried) carrier.flags = value.flags;
  for (const jump of header.jumps)
    jump.appendOperand(isCarried ? jump.operands[value.index] : jump.op === Op.Enter ? value : carrier);
  return carrier;
}

function breakUnless(loop: Instruction, condition: Value, goesOnIf: boolean, results: Value[], builder: Builder): void {
  const { regions, target } = builder.if(condition);
  builder.atEnd(regions[goesOnIf ? 0 : 1]).jump(target);
  builder.atEnd(regions[goesOnIf ? 1 : 0]).jump(loop.target, results);
  // The first exit has the first claim to share its variables with the results.
  loop.target.jumps.unshift(loop.target.jumps.pop() as Instruction);
}

/** For a loop whose own test cannot come first: one that lets it run for as long as it may. */
function addTest(loop: Instruction, found: Counter | undefined, builder: Builder): Counter {
  const { module, constants } = builder;
  const trace = traceLoop(loop, new Folder(module, 'default'), TRACE_LIMITS) ?? beyondEssl('this loop in WebGL 1');
  const counter = found ?? addCounter(loop, builder);
  const { param, step, amount } = counter;
  const isFloat = param.type.kind === 'float';
  const numberOf = (value: Value): number => (isFloat ? (value as Constant).number : (value as Constant).number | 0);
  const stride = numberOf(amount) * (step.op.commutative ? 1 : -1);
  if (stride === 0) beyondEssl('this loop in WebGL 1');
  // A float gets room for its rounding.
  const reach = stride * (trace.iterations + (isFloat ? 0.5 : 0));
  const bound = constants.of(param.type, numberOf(loop.edges[0].operands[param.index]) + reach);
  builder.atStart(loop.regions[0]).flags = step.flags;
  const condition = builder.emit(isFloat ? Op.FLt : Op.SLt, stride > 0 ? [param, bound] : [bound, param]);
  breakUnless(loop, condition, true, undefsFor(builder, loop.target), builder);
  return counter;
}

function addCounter(loop: Instruction, builder: Builder): Counter {
  const header = joinAt(loop.regions[0]);
  const param = Object.assign(header.addParam(I32), { name: 'turn', flags: Flag.Relaxed });
  const amount = builder.constants.i32(1);
  builder.before(loop.regions[1].terminator).flags = Flag.Relaxed;
  const step = builder.emit(Op.IAdd, [param, amount]);
  for (const jump of header.jumps) jump.appendOperand(jump.op === Op.Enter ? builder.constants.i32(0) : step);
  return { param, step, amount };
}

function emptyContinuing(loop: Instruction, counter: Counter | undefined, builder: Builder): void {
  const [body, continuing] = loop.regions;
  const [header, join] = [joinAt(body), joinAt(continuing)];
  const last = continuing.terminator;
  const carried = header.params.filter((param) => param !== counter?.param);
  const nextValues = join.jumps.map((jump) => {
    const cloner = new Cloner();
    for (const param of join.params) cloner.values.set(param, jump.operands[param.index]);
    cloner.range(continuing.first, last, jump.region as Region, jump);
    if (last.op === Op.RepeatIf) {
      const { regions, target } = builder.before(jump).if(cloner.valueFor(last.operands[0]));
      builder.atEnd(regions[0]).jump(target);
      builder.atEnd(regions[1]).jump(loop.target, cloner.operandsFor(last.edges[1]));
    }
    const { operands } = last.edges[0] ?? last;
    return carried.map(({ index }) => cloner.valueFor(operands[index]));
  });
  continuing.removeFrom(continuing.first);
  join.removeParams(() => true);
  for (const [index, jump] of join.jumps.entries()) jump.setOperands(nextValues[index]);
  builder.atEnd(continuing).flags = counter?.step.flags ?? 0;
  const next = header.params.map((param) =>
    param === counter?.param
      ? builder.emit(counter.step.op, [param, counter.amount])
      : Object.assign(join.addParam(param.type), { flags: param.flags }),
  );
  builder.jump(header, next);
}
