/** What the searches of a module's entry points add to. */
import type { Instruction } from '../ir/instruction.ts';
import { Effect } from '../ir/ops/op.ts';
import type { Region } from '../ir/region.ts';
import { coverageOf, regionName, regionsUnder } from './coverage.ts';
import { liveAmong } from './dead-regions.ts';
import type { Program } from './interpreter/program.ts';
import { Run, type Subject } from './interpreter/run.ts';
import type { Traffic } from './interpreter/thread.ts';
import type { Trial } from './trial.ts';
import type { Coverage, Difference, Mismatch } from './verdict.ts';

export class Findings {
  /** The numbers of the first module's regions that no compared input has reached. */
  readonly unreached: Set<number>;
  readonly notes = new Set<string>();
  /** The first difference for which there is no real input. */
  mismatch: Mismatch | undefined = undefined;
  private readonly program: Program;
  private readonly regions: number;
  private dead: ReadonlySet<number> | undefined = undefined;

  /** The subjects all run one program. */
  constructor(subjects: readonly Subject[]) {
    this.program = subjects[0].program;
    this.unreached = regionsUnder(subjects);
    this.regions = this.unreached.size;
  }

  get coverage(): Coverage {
    return coverageOf(this.program, this.regions - this.unreached.size, this.missed);
  }

  private get missed(): number[] {
    return [...this.unreached].filter((region) => !this.dead?.has(region));
  }

  /** Of the live regions. */
  missedShare(): number {
    this.proveDead();
    const { missed } = this;
    return missed.length / (this.regions - this.unreached.size + missed.length);
  }

  /** Proves what it can of the regions that are unreached when it is first asked. */
  proveDead(): ReadonlySet<number> {
    if (this.dead === undefined) {
      const live = liveAmong(this.program.module, this.unreached);
      this.dead = new Set([...this.unreached].filter((region) => !live.has(region)));
    }
    return this.dead;
  }

  /** Blames the first region that the run was the first to reach, or else the one that wrote the output. */
  noteMismatch(trial: Trial, difference: Difference): void {
    const { pair, before } = trial;
    const news = [...this.unreached].find((region) => before.reached[region] > 0 && this.program.regions[region].owner);
    const region = news === undefined ? writerOf(trial)?.region : this.program.regions[news];
    this.blame(region ?? pair.before.func.body, difference);
  }

  blame(region: Region, difference: Difference): void {
    this.mismatch ??= { region: regionName(this.program, this.program.labelOf(region).region), ...difference };
  }
}

function writerOf({ pair, before, mismatch }: Trial): Instruction | undefined {
  let writer: Instruction | undefined;
  const traffic: Traffic = {
    through(pointer, { pc }) {
      const inst = before.program.instructions[pc - 1];
      const offset = (mismatch?.address ?? -1) - pointer.address;
      const isThere = pointer.memory.key === mismatch?.memory.key && offset >= 0 && offset < pointer.layout.size;
      if (isThere && pointer.memory.isExternal && inst.op.has(Effect.Writes)) writer = inst;
      return pointer;
    },
  };
  new Run({ ...pair.before, traffic }, before.inputs, before.steps);
  return writer;
}
