/** Follows branches, jumps and calls: which decisions guard a step, and which terms go to which params. */
import type { Bits, Data } from '../../ir/bits.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { partOf } from '../../ir/ops/evaluators.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import type { Type } from '../../ir/types.ts';
import type { Program } from '../interpreter/program.ts';
import type { Decision, Scalar } from './terms.ts';
import type { Follow, Shadow } from './trace.ts';

export class ControlFollower {
  private readonly program: Program;
  /** The constructs that can be left for somewhere beyond their end. Their decisions guard what comes after them too. */
  private readonly leaky = new Set<Instruction>();

  constructor(program: Program) {
    this.program = program;
    for (const { op, region, join } of program.instructions) {
      if (!op.isTerminator || op === Op.RepeatIf) continue;
      for (let owner = region?.owner; owner !== undefined && owner !== join?.owner; owner = owner.region?.owner)
        this.leaky.add(owner);
    }
  }

  /** Undefined for an instruction that does not move control. */
  follow(inst: Instruction): Follow | undefined {
    if (inst.op.isJump) return this.jump(inst);
    if (inst.op.isConstruct) return this.construct(inst);
    if (inst.op === Op.Call) return this.call(inst);
    if (inst.op === Op.Return) return this.return(inst);
    if (inst.op !== Op.RepeatIf) return undefined;
    const decide = this.decision(inst);
    const [repeat, leave] = inst.edges.map((edge) => this.jump(edge));
    return (shadow) => (decide(shadow) ? repeat : leave)(shadow);
  }

  private decision(branch: Instruction): (shadow: Shadow) => Scalar {
    const slot = this.program.slotOf(branch.operands[0]);
    return (shadow) => {
      const term = shadow.termOf(shadow.registers[slot]);
      const value = shadow.invocation.registers[slot] as Scalar;
      if (term === undefined) return value;
      term.isObserved = true;
      if (value === undefined) return value;
      const { trace, guard } = shadow;
      shadow.guard = { term, value, branch, guard, depth: guard === undefined ? 0 : guard.depth + 1 };
      trace.decisions.push(shadow.guard);
      if (shadow.guard.depth > (trace.deepest?.depth ?? 0)) trace.deepest = shadow.guard;
      return value;
    };
  }

  private construct(inst: Instruction): Follow {
    const decide = inst.op === Op.Loop ? undefined : this.decision(inst);
    const entries = new Map(inst.edges.map((edge) => [edge.target.region, this.jump(edge)]));
    return (shadow) => {
      shadow.outerGuards.set(inst, shadow.guard);
      const value = decide?.(shadow);
      if (entries.size > 0) entries.get(value === undefined ? inst.regions[0] : regionFor(inst, value))?.(shadow);
    };
  }

  private jump({ target, operands }: Instruction): Follow {
    const sources = this.program.slotsOf(operands);
    const targets = this.program.slotsOf(target.params);
    const left = target.region === undefined ? (target.owner as Instruction) : undefined;
    const isRejoined = left !== undefined && !this.leaky.has(left);
    return (shadow) => {
      const outer = left === undefined ? shadow.guard : shadow.outerGuards.get(left);
      const passed = sources.map((slot, index) => passedOn(shadow, slot, operands[index].type, outer));
      for (let i = 0; i < targets.length; i++) shadow.registers[targets[i]] = passed[i];
      if (isRejoined) shadow.guard = outer;
    };
  }

  private call(inst: Instruction): Follow {
    const sources = this.program.slotsOf(inst.operands);
    const targets = this.program.slotsOf(inst.callee.params);
    const result = this.program.slotOf(inst);
    return (shadow) => {
      for (let i = 0; i < targets.length; i++) shadow.registers[targets[i]] = shadow.registers[sources[i]];
      shadow.calls.push(result);
      shadow.outerGuards.set(result, shadow.guard);
    };
  }

  private return({ operands: [value] }: Instruction): Follow {
    const slot = value && this.program.slotOf(value);
    return (shadow) => {
      const result = shadow.calls.pop();
      const outer = shadow.outerGuards.get(result);
      const passed = value && passedOn(shadow, slot, value.type, outer);
      if (result === undefined) shadow.observe(passed);
      else {
        shadow.registers[result] = passed;
        shadow.guard = outer;
      }
    };
  }
}

/** The region of an `if` or a `switch` that a value leads to. */
export function regionFor({ op, regions }: Instruction, value: Bits): Region {
  if (op === Op.If) return regions[value ? 0 : 1];
  return (regions.find(({ labels }) => labels.includes(value)) ?? regions.find(({ isDefault }) => isDefault)) as Region;
}

/** A flag or a number that leaves a construct as a constant was still chosen by the branch within. */
function passedOn(shadow: Shadow, slot: number, type: Type, outer: Decision | undefined): Data {
  const { guard } = shadow;
  const steered = (indices: Data, value: Data, part: Type): Data => {
    if (part.kind === 'struct' && typeof value === 'object')
      return value.map((field, at) => steered(partOf(indices, at), field, part.part(at).signless));
    if (indices !== undefined || value === undefined || (part.kind !== 'bool' && part.kind !== 'int')) return indices;
    return shadow.add({ kind: 'steered', decision: guard as Decision }, part, value as Bits, [], []);
  };
  const indices = shadow.registers[slot];
  return guard === outer || guard === undefined ? indices : steered(indices, shadow.invocation.registers[slot], type);
}
