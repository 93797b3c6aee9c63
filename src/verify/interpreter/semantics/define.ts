/** The forms in which an op's meaning is written down. */
import type { Data } from '../../../ir/bits.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { OpInfo } from '../../../ir/ops/op.ts';
import type { Collective, Invocation, Step } from '../invocation.ts';
import type { ProgramMap } from '../program-map.ts';

/** Compiles one instruction. */
export type Meaning = (inst: Instruction, program: ProgramMap) => Step;

export type Semantics = readonly (readonly [OpInfo, Meaning])[];

/** `args` is reused from one call to the next. */
export type Compute = (args: readonly Data[], invocation: Invocation) => Data;

/** An op that one invocation runs by itself, from its operands to its result. */
export function single(specialize: (inst: Instruction, program: ProgramMap) => Compute): Meaning {
  return (inst, program) => {
    const compute = specialize(inst, program);
    const sources = program.slotsOf(inst.operands);
    const result = program.slotOf(inst);
    const args: Data[] = sources.map(() => undefined);
    return (invocation) => {
      const { registers } = invocation;
      for (let i = 0; i < sources.length; i++) args[i] = registers[sources[i]];
      registers[result] = compute(args, invocation);
    };
  };
}

/** One of the invocations that run an op together. */
export interface Participant {
  readonly invocation: Invocation;
  readonly args: readonly Data[];
}

/** `peers` is indexed by place in the quad or subgroup, with holes for those that are not there. */
export type ComputeTogether = (self: Participant, peers: readonly (Participant | undefined)[], lane: number) => Data;

/** An op that the converged invocations of each quad or subgroup, of up to `lanes` lanes, run together. */
export function together(lanes: number, specialize: (inst: Instruction) => ComputeTogether): Meaning {
  return (inst, program) => {
    const compute = specialize(inst);
    const sources = program.slotsOf(inst.operands);
    const result = program.slotOf(inst);
    return waitFor((group) => {
      const size = Math.min(lanes, group[0].run.launch.subgroupSize);
      const teams: (Participant | undefined)[][] = [];
      const teamOf = ({ index }: Invocation): (Participant | undefined)[] => {
        teams[Math.floor(index / size)] ??= [];
        return teams[Math.floor(index / size)];
      };
      for (const invocation of group) {
        teamOf(invocation)[invocation.index % size] = {
          invocation,
          args: sources.map((slot) => invocation.registers[slot]),
        };
      }
      for (const invocation of group) {
        const peers = teamOf(invocation);
        const lane = invocation.index % size;
        invocation.registers[result] = compute(peers[lane] as Participant, peers, lane);
      }
    });
  };
}

export function waitFor(collective: Collective): Step {
  return (invocation) => {
    invocation.waitingFor = collective;
    invocation.isRunning = false;
  };
}
