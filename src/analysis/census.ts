/** Which ops and variables a module's functions hold, so that a pipeline can skip the passes that would find none of theirs. */
import type { Instruction } from '../ir/instruction.ts';
import type { Func, Module } from '../ir/module.ts';
import * as Op from '../ir/ops/index.ts';
import { type OpInfo, opCount } from '../ir/ops/op.ts';
import type { Region } from '../ir/region.ts';
import { editCount } from '../ir/value.ts';

interface Census {
  takenAt: number;
  /** By op code. */
  readonly isPresent: boolean[];
  readonly locals: Map<Func, Instruction[]>;
}

const censuses = new WeakMap<Module, Census>();

export function holdsAny(module: Module, ops: readonly OpInfo[]): boolean {
  const { isPresent } = censusOf(module);
  for (const { code } of ops) if (isPresent[code]) return true;
  return false;
}

/** A snapshot of the variables of every function, at any depth. */
export function allLocals(module: Module): Iterable<readonly Instruction[]> {
  return censusOf(module).locals.values();
}

/** Those of one function. It takes no new census, or a pass that edits each function in turn would be quadratic. */
export function localsOf(module: Module, func: Func): readonly Instruction[] {
  const census = censuses.get(module);
  const known = census?.takenAt === editCount() ? census.locals.get(func) : undefined;
  return known ?? survey(func.body, undefined, []);
}

/** Takes one walk after an edit, and none until the next. */
function censusOf(module: Module): Census {
  let census = censuses.get(module);
  if (census === undefined) {
    census = { takenAt: -1, isPresent: new Array<boolean>(opCount()), locals: new Map() };
    censuses.set(module, census);
  }
  if (census.takenAt === editCount()) return census;
  census.takenAt = editCount();
  census.isPresent.fill(false);
  census.locals.clear();
  for (const func of module.functions) census.locals.set(func, survey(func.body, census.isPresent, []));
  return census;
}

function survey(region: Region, isPresent: boolean[] | undefined, locals: Instruction[]): Instruction[] {
  for (let inst = region.first; inst !== undefined; inst = inst.next) {
    const { op } = inst;
    if (isPresent !== undefined) isPresent[op.code] = true;
    if (op === Op.Variable) locals.push(inst);
    else if (op.isConstruct) for (const nested of inst.regions) survey(nested, isPresent, locals);
  }
  return locals;
}
