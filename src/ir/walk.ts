import type { Instruction } from './instruction.ts';
import type { Join } from './join.ts';
import type { Func, Module } from './module.ts';
import * as Op from './ops/index.ts';
import type { Region } from './region.ts';

/**
 * Visits each instruction in program order, a construct before its regions, and edges not at all.
 * `visit` may remove or replace the instruction, and insert before it, but not move it. Says
 * whether any visit returned true, which makes it the body of most simple passes.
 */
export function walk(region: Region, visit: (inst: Instruction) => unknown): boolean {
  let any = false;
  for (let inst = region.first; inst !== undefined; inst = inst.next) {
    if (inst.region === undefined) continue;
    if (visit(inst) === true) any = true;
    for (let i = 0; i < inst.regions.length; i++) if (walk(inst.regions[i], visit)) any = true;
  }
  return any;
}

/** Like `walk`, over the constructs, calls and opaque instructions alone. */
export function walkLandmarks(region: Region, visit: (inst: Instruction) => unknown): void {
  for (let inst = region.firstLandmark; inst !== undefined; inst = inst.nextLandmark) {
    visit(inst);
    for (let i = 0; i < inst.regions.length; i++) walkLandmarks(inst.regions[i], visit);
  }
}

/** Whether any instruction in the region, at any depth, passes the test. */
export function someInstruction(region: Region, test: (inst: Instruction) => boolean): boolean {
  for (let inst = region.first; inst !== undefined; inst = inst.next) {
    if (test(inst)) return true;
    for (let i = 0; i < inst.regions.length; i++) if (someInstruction(inst.regions[i], test)) return true;
  }
  return false;
}

export function countInstructions(region: Region): number {
  let count = 0;
  walk(region, () => count++);
  return count;
}

/** A snapshot of the constructs, each after those that it holds. */
export function constructsInnerFirst(region: Region, found: Instruction[] = []): Instruction[] {
  for (let inst = region.firstLandmark; inst !== undefined; inst = inst.nextLandmark) {
    if (inst.regions.length === 0) continue;
    for (const nested of inst.regions) constructsInnerFirst(nested, found);
    found.push(inst);
  }
  return found;
}

/** Every join of a construct: those that start its regions, then its end. */
export function joinsOf(construct: Instruction): Join[] {
  const joins: Join[] = [];
  for (const region of construct.regions) if (region.join !== undefined) joins.push(region.join);
  joins.push(construct.target);
  return joins;
}

/** The functions that `func` calls or hands to an opaque instruction, once for each mention. */
export function calleesOf(func: Func): Func[] {
  const callees: Func[] = [];
  walkLandmarks(func.body, (inst) => {
    if (inst.op === Op.Call) callees.push(inst.callee);
    else if (inst.op.isOpaque) for (const arg of inst.opaque.args) if (arg.kind === 'function') callees.push(arg.func);
  });
  return callees;
}

/** `roots` and all that they reach, each function after its callees. */
export function calleesFirst(roots: readonly Func[], callsOf: (func: Func) => readonly Func[] = calleesOf): Func[] {
  const order: Func[] = [];
  const seen = new Set<Func>();
  // Call chains can be deeper than the JavaScript stack.
  const stack: { func: Func | undefined; pending: Func[] }[] = [{ func: undefined, pending: roots.toReversed() }];
  while (stack.length > 0) {
    const { func, pending } = stack[stack.length - 1];
    const callee = pending.pop();
    if (callee === undefined) {
      stack.pop();
      if (func !== undefined) order.push(func);
    } else if (!seen.has(callee)) {
      seen.add(callee);
      stack.push({ func: callee, pending: callsOf(callee).toReversed() });
    }
  }
  return order;
}

export function walkModule(module: Module, visit: (inst: Instruction) => unknown): boolean {
  let any = walk(module.globals, visit);
  for (const func of module.functions) if (walk(func.body, visit)) any = true;
  return any;
}
