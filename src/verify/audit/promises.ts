/**
 * Finds what the second shader no longer asks of the driver: a barrier, a scope, a memory
 * qualifier, `NonUniform` or a precision. No interpreter's result depends on those.
 *
 * Code moves and merges, so instructions are not matched. A run notes what it asked for at each
 * address, descriptor and computation, and those that both runs came to are compared.
 */
import { type Bits, type Data, floatFormat } from '../../ir/bits.ts';
import { decorationNumber } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { partOf } from '../../ir/ops/evaluators.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import { isDescriptorArray } from '../../ir/pointers.ts';
import type { Mode } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import type { Invocation, Step, Stepper } from '../interpreter/invocation.ts';
import type { Pointer } from '../interpreter/memory.ts';
import type { Program } from '../interpreter/program.ts';
import type { Subject } from '../interpreter/run.ts';
import { pointerFrom } from '../interpreter/semantics/memory.ts';
import { bindingName } from '../interpreter/storage.ts';
import type { Freedom } from '../tolerance/noise.ts';
import type { Pair, Trial } from '../trial.ts';
import { type Difference, formatScalar } from '../verdict.ts';
import {
  ATOMIC,
  describeGuarantee,
  eachGuarantee,
  FULL_PRECISION,
  type Guarantees,
  NO_CONTRACTION,
  NON_UNIFORM,
  ofAccess,
  ofBarrier,
  ofOrdering,
} from './guarantees.ts';

/** The memory that other invocations can see. */
const COMMON_MODES = new Set<Mode>(['ssbo', 'ubo', 'global', 'shared', 'texel', 'out', 'TaskPayloadWorkgroupEXT']);
const CONTRACTIBLE = new Set([Op.FAdd, Op.FSub, Op.FMul, Op.FScale]);
/** A result with none of these bits set is so round that unrelated computations may have its operands. */
const LOW_BITS = 0xff;

type Note = (ledger: Ledger, args: readonly Data[], invocation: Invocation) => void;

export class Promises {
  /** For each instruction of each side, what it adds to a ledger. Empty if the first shader has nothing to lose. */
  private readonly notes: readonly (readonly (Note | undefined)[])[];

  constructor({ before, after }: Pair, { floatMode, isTranslation }: Freedom) {
    const mayRelax = floatMode !== 'fast' && (after.program.flags & Flag.Relaxed) !== 0;
    const precisions =
      (before.program.flags & Flag.NoContraction ? NO_CONTRACTION : 0) | (mayRelax ? FULL_PRECISION : 0);
    const isTranslated = isTranslation || before.program.module.dialect !== after.program.module.dialect;
    const isAtStake = !isTranslated && (precisions !== 0 || before.program.instructions.some(asksAnything));
    this.notes = isAtStake ? [before, after].map(({ program }) => notesOf(program, precisions)) : [];
  }

  get areAtStake(): boolean {
    return this.notes.length > 0;
  }

  findBroken(trial: Trial): Difference | undefined {
    if (!this.areAtStake) return undefined;
    const ledgerOf = (subject: Subject, side: number): Ledger => {
      const ledger = new Ledger(this.notes[side]);
      trial.run(subject, { stepper: ledger });
      return ledger;
    };
    const [before, after] = [trial.pair.before, trial.pair.after].map(ledgerOf);
    // A relaxed computation that did not run may have been hoisted, while an equal strict one was dead.
    const idle = trial.pair.before.program.instructions.filter(
      (inst, pc) => inst.has(Flag.Relaxed) && !before.ran.has(pc),
    );
    return before.lostIn(after, new Set(idle.map(({ op }) => op)));
  }
}

class Ledger implements Stepper {
  /** What every access to a place asked for, by the place in words. */
  readonly accesses = new Map<string, Guarantees>();
  /** What every execution of a computation asked for, and what any did. */
  readonly computations = new Map<string, { every: Guarantees; any: Guarantees; op: OpInfo; describe(): string }>();
  /** The addresses of the instructions that it has noted. */
  readonly ran = new Set<number>();
  /** How many barriers gave each guarantee, and at how many points between two accesses one did. */
  private readonly barriers = new Map<Guarantees, number>();
  private readonly separations = new Map<Guarantees, number>();
  /** For each invocation that has made an access, what its barriers have given since. */
  private readonly pending = new Map<Invocation, Guarantees>();
  private readonly notes: readonly (Note | undefined)[];

  constructor(notes: readonly (Note | undefined)[]) {
    this.notes = notes;
  }

  step(invocation: Invocation, pc: number, step: Step): void {
    step(invocation);
    const note = this.notes[pc];
    if (note === undefined) return;
    const { registers, run } = invocation;
    const { program } = run;
    this.ran.add(pc);
    note(
      this,
      program.instructions[pc].operands.map((operand) => program.valueIn(registers, operand)),
      invocation,
    );
  }

  noteAccess(place: string, guarantees: Guarantees): void {
    this.accesses.set(place, (this.accesses.get(place) ?? guarantees) & guarantees);
  }

  noteComputation(op: OpInfo, args: readonly Data[], guarantees: Guarantees, describe: () => string): void {
    const computation = `${op.code} ${args}`;
    const { every = guarantees, any = 0 } = this.computations.get(computation) ?? {};
    this.computations.set(computation, { every: every & guarantees, any: any | guarantees, op, describe });
  }

  noteBarrier(invocation: Invocation, guarantees: Guarantees): void {
    count(this.barriers, guarantees);
    const pending = this.pending.get(invocation);
    if (pending !== undefined) this.pending.set(invocation, pending | guarantees);
  }

  separate(invocation: Invocation): void {
    count(this.separations, this.pending.get(invocation) ?? 0);
    this.pending.set(invocation, 0);
  }

  lostIn(after: Ledger, mayBeRelaxed: ReadonlySet<OpInfo>): Difference | undefined {
    for (const [place, asked] of this.accesses) {
      const lost = asked & ~(after.accesses.get(place) ?? asked);
      if (lost !== 0) return loss(place, lost);
    }
    for (const [computation, { every, op, describe }] of this.computations) {
      const kept = (after.computations.get(computation)?.any ?? every) | (mayBeRelaxed.has(op) ? FULL_PRECISION : 0);
      const lost = every & ~kept;
      if (lost !== 0) return loss(describe(), lost);
    }
    // Barriers with no access between them may merge, and those with none before or after them may go.
    for (const [guarantee, needed] of this.separations) {
      const given = after.barriers.get(guarantee) ?? 0;
      if (given >= needed) continue;
      return { output: `barriers passed with ${describeGuarantee(guarantee)}`, before: `${needed}`, after: `${given}` };
    }
    return undefined;
  }
}

function count(counts: Map<Guarantees, number>, guarantees: Guarantees): void {
  if (guarantees !== 0) for (const one of eachGuarantee(guarantees)) counts.set(one, (counts.get(one) ?? 0) + 1);
}

function loss(output: string, lost: Guarantees): Difference {
  const [first] = eachGuarantee(lost);
  return { output, before: describeGuarantee(first), after: `not ${describeGuarantee(first)}` };
}

function isBarrier({ op }: Instruction): boolean {
  return op === Op.ControlBarrier || op === Op.MemoryBarrier;
}

function asksAnything(inst: Instruction): boolean {
  if (isBarrier(inst) || Op.ATOMICS.has(inst.op) || inst.has(Flag.NonUniform)) return true;
  return targetsOf(inst).some((target) => ofAccess(inst, target) !== 0);
}

/** The pointers and images by which it reads or writes common memory. */
function targetsOf({ op, operands }: Instruction): readonly Value[] {
  if (op === Op.ImageRead || op === Op.ImageWrite) return operands.slice(0, 1);
  const isAccess = op === Op.Load || op === Op.Store || op === Op.Copy || Op.ATOMICS.has(op);
  return isAccess ? operands.slice(0, op === Op.Copy ? 2 : 1).filter(({ type }) => COMMON_MODES.has(type.mode)) : [];
}

function notesOf({ instructions }: Program, precisions: Guarantees): (Note | undefined)[] {
  return instructions.map((inst) => {
    if (isBarrier(inst)) return (ledger, args, invocation) => ledger.noteBarrier(invocation, ofBarrier(inst, args));
    if (inst.op === Op.Access) return descriptorNote(inst);
    if (inst.op.evaluator !== undefined) return precisions === 0 ? undefined : computationNote(inst, precisions);
    return accessNote(inst);
  });
}

function descriptorNote(inst: Instruction): Note | undefined {
  const [array, index] = inst.operands as Instruction[];
  if (array.op !== Op.Variable || !isDescriptorArray(array) || index === undefined || index.op.isConstant)
    return undefined;
  const name = bindingName(decorationNumber(array, 'DescriptorSet') ?? 0, decorationNumber(array, 'Binding') ?? 0);
  const guarantees = inst.has(Flag.NonUniform) ? NON_UNIFORM : 0;
  return (ledger, args) => ledger.noteAccess(`the choice of descriptor ${args[1]} of ${name}`, guarantees);
}

function accessNote(inst: Instruction): Note | undefined {
  const { op, operands } = inst;
  const targets = targetsOf(inst).map((target) => {
    const isRead = op === Op.Load || op === Op.ImageRead || op === Op.AtomicLoad || target !== operands[0];
    return { target, at: operands.indexOf(target), verb: isRead ? 'read' : 'write', asked: ofAccess(inst, target) };
  });
  if (targets.length === 0) return undefined;
  return (ledger, args, invocation) => {
    ledger.separate(invocation);
    const ordering = Op.ATOMICS.has(op) ? ATOMIC | ofOrdering(args[1], args[2]) : 0;
    for (const { target, at, verb, asked } of targets) {
      const places = placesOf(target, args[at], invocation, op === Op.Store ? inst.literals[0] : undefined);
      for (const place of places) ledger.noteAccess(`the ${verb} of ${place}`, asked | ordering);
      if (places.length === 0 && ordering !== 0)
        ledger.noteAccess(`${op.name} in ${target.type.mode} memory`, ordering);
    }
  };
}

/** Each scalar, since either shader may access them one by one. None where the two have no name for it in common. */
function placesOf({ type }: Value, data: Data, invocation: Invocation, writeMask: number | undefined): string[] {
  const { storage } = invocation.run;
  if (type.isHandle) return [storage.handleName(data)];
  const pointer = pointerFrom(data, type, invocation);
  if (!pointer.memory.isExternal || !pointer.isValid) return [];
  const scalars = scalarsAt(pointer).filter((_, lane) => writeMask === undefined || (writeMask >> lane) & 1);
  return scalars.map(({ memory, address }) => storage.placeName(memory, address));
}

function scalarsAt(pointer: Pointer): Pointer[] {
  const { count } = pointer.layout;
  return count > 0 ? Array.from({ length: count }, (_, index) => scalarsAt(pointer.part(index))).flat() : [pointer];
}

function computationNote(inst: Instruction, precisions: Guarantees): Note | undefined {
  const { op, type, operands } = inst;
  if (!(op.approximate || CONTRACTIBLE.has(op)) || type.scalar.kind !== 'float') return undefined;
  const asked = (inst.has(Flag.NoContraction) ? NO_CONTRACTION : 0) | (inst.has(Flag.Relaxed) ? 0 : FULL_PRECISION);
  const spelt = (data: Data, index: number): string =>
    typeof data === 'object'
      ? `(${data.map((part) => spelt(part, index)).join(', ')})`
      : formatScalar(data, operands[index].type.scalar);
  const isTelling = (result: Data): boolean =>
    typeof result === 'object' ? result.some(isTelling) : result !== undefined && isUnround(result, type.width);
  return (ledger, args, { registers, run }) => {
    const result = registers[run.program.slotOf(inst)];
    for (let lane = 0; lane < (op.lanewise ? type.lanes : 1); lane++) {
      if (!isTelling(op.lanewise ? partOf(result, lane) : result)) continue;
      const values = args.map((arg) => (op.lanewise ? partOf(arg, lane) : arg));
      if (op.commutative && `${values[0]}` > `${values[1]}`) values.splice(0, 2, values[1], values[0]);
      const describe = (): string => `the ${op.name} of ${values.map(spelt).join(' and ')}`;
      ledger.noteComputation(op, values, asked & precisions, describe);
    }
  };
}

function isUnround(bits: Bits, width: number): boolean {
  return Number.isFinite(floatFormat(width).decode(bits)) && (BigInt(bits) & BigInt(LOW_BITS)) !== 0n;
}
