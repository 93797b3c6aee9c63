/** A shared variable as an invocation sees it that runs without the rest of its workgroup. */
import type { Data } from '../../ir/bits.ts';
import type { Type } from '../../ir/types.ts';
import { CellMemory, describeCell, type Initial, LocalMemory, type ObservedMemory } from './memory.ts';

/** What two modules agree on about a shared variable. */
export interface SharedRole {
  /** Its contents are generated under this. */
  readonly name: string;
  /** Whether each module has one variable of that name. */
  readonly isPaired: boolean;
  readonly hasAtomics: boolean;
}

export class IsolatedMemory extends LocalMemory {
  private readonly role: SharedRole;
  private readonly others: Initial;
  /** What it has written since the last barrier. */
  private recent = new CellMemory(describeCell);
  private handovers = 0;

  constructor(key: number, role: SharedRole, others: Initial) {
    super(key, others);
    this.role = role;
    this.others = others;
  }

  override write(address: number, type: Type, value: Data): void {
    super.write(address, type, value);
    this.recent.write(address, type, value);
  }

  /** What the others could now read is part of the outcome, and what they update atomically has changed. */
  passBarrier(observed: Map<string, ObservedMemory>): void {
    const { recent, role } = this;
    if (!role.isPaired || recent.written.size === 0) return;
    observed.set(`handover ${++this.handovers} of ${role.name}`, recent);
    this.recent = new CellMemory(describeCell);
    for (const [address, type] of role.hasAtomics ? recent.written : []) {
      const [own, theirs] = [recent.read(address, type), this.others(address, type)];
      if (type.kind === 'int' && typeof own === 'number') super.write(address, type, (own | (theirs as number)) >>> 0);
    }
  }
}
