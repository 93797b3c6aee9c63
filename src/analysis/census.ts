/** Which ops a module's functions hold, so that a pipeline can skip the passes that would find none of theirs. */
import type { Module } from '../ir/module.ts';
import { type OpInfo, opCount } from '../ir/ops/op.ts';
import type { Region } from '../ir/region.ts';
import { editCount } from '../ir/value.ts';

interface Census {
  takenAt: number;
  /** By op code. */
  readonly isPresent: boolean[];
}

const censuses = new WeakMap<Module, Census>();

/** Takes one walk after an edit, and none until the next. */
export function holdsAny(module: Module, ops: readonly OpInfo[]): boolean {
  let census = censuses.get(module);
  if (census === undefined) {
    census = { takenAt: -1, isPresent: new Array<boolean>(opCount()) };
    censuses.set(module, census);
  }
  const { isPresent } = census;
  if (census.takenAt !== editCount()) {
    census.takenAt = editCount();
    isPresent.fill(false);
    for (const func of module.functions) noteOps(func.body, isPresent);
  }
  for (let i = 0; i < ops.length; i++) if (isPresent[ops[i].code]) return true;
  return false;
}

function noteOps(region: Region, isPresent: boolean[]): void {
  for (let inst = region.first; inst !== undefined; inst = inst.next) {
    const { op } = inst;
    isPresent[op.code] = true;
    if (op.isConstruct) for (let i = 0; i < inst.regions.length; i++) noteOps(inst.regions[i], isPresent);
  }
}
