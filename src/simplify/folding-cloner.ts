/** Inlining and unrolling copy code with new constants in it. What those decide is folded before it is ever built. */
import { Cloner } from '../ir/clone.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { Region } from '../ir/region.ts';
import type { Value } from '../ir/value.ts';
import type { Folder } from '../rules/folder.ts';

export class FoldingCloner extends Cloner {
  private readonly folder: Folder;

  constructor(folder: Folder) {
    super();
    this.folder = folder;
  }

  override place(original: Instruction, destination: Region, next?: Instruction): void {
    const mayFold = original.op.evaluator !== undefined && original.operands.every(this.isConstant, this);
    const constant = mayFold ? this.folder.fold(original, this.operandsFor(original)) : undefined;
    if (constant === undefined) super.place(original, destination, next);
    else this.values.set(original, constant);
  }

  private isConstant(original: Value): boolean {
    return this.valueFor(original).op.isConstant;
  }
}
