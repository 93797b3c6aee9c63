/**
 * Compares how two shaders came by their results, where the results agree.
 *
 * A wrong float is easily hidden further on, by a comparison, a clamp or a factor of zero. But in the `exact` and
 * `default` modes floats keep their bits. So each one that the second shader acts on must be one that the first had
 * on the same input, and must be tested and bounded in the same way. Instructions need not be matched for that.
 */
import { Facts } from '../../analysis/facts.ts';
import type { Bits } from '../../ir/bits.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { OpInfo } from '../../ir/ops/op.ts';
import { F32 } from '../../ir/types.ts';
import { casesOf, isIn } from '../reach/cases.ts';
import type { Formula, Scalar, Term } from '../reach/terms.ts';
import type { Trace } from '../reach/trace.ts';
import type { Freedom } from '../tolerance/noise.ts';
import { approximateConstants } from '../tolerance/tolerance.ts';
import type { Pair, Trial } from '../trial.ts';
import { type Difference, formatScalar } from '../verdict.ts';
import { areAlike, CHOOSERS, type Choice, findParting, isTelling, magnitudeOf } from './choices.ts';
import { FloatRecord } from './record.ts';

/** A difference in the workings, and an instruction of the first shader that is near it. */
export interface Deviation {
  readonly near: Instruction | undefined;
  readonly difference: Difference;
}

/** On how many inputs an instruction is looked at. */
const LOOKS = 3;
/** What they pass over may have been computed ahead of a branch. */
const GUARDS = new Set<OpInfo | undefined>([Op.Select, Op.And, Op.Or]);

/**
 * Linking moves work between stages, and a translation or a lowering spells it otherwise. Source text
 * spells `&&` as a branch, and so acts on what was only computed ahead of one.
 */
export function keepsWorkings(
  { isPlain }: Pair,
  { floatMode = 'default', approximates, isTranslation }: Freedom,
): boolean {
  return isPlain === true && (floatMode === 'exact' || floatMode === 'default') && !approximates && !isTranslation;
}

export class Workings {
  private readonly instructions: readonly Instruction[];
  private readonly foldable: ReadonlySet<Instruction>;
  private readonly looks: Uint8Array;
  private readonly facts = new Facts();

  constructor({ before, after }: Pair) {
    this.instructions = after.program.instructions;
    this.foldable = approximateConstants(before.program);
    this.looks = new Uint8Array(2 * this.instructions.length);
  }

  /** `trace` is that of the trial's second run, before it is studied. */
  findDeviation(trial: Trial, { terms }: Trace): Deviation | undefined {
    const live = liveAmong(terms);
    const due = live.filter((term) => this.looks[lookOf(term)] < LOOKS && tellsAnything(term));
    if (due.length === 0) return undefined;
    for (const look of new Set(due.map(lookOf))) this.looks[look]++;
    const record = new FloatRecord(this.foldable);
    trial.run(trial.pair.before, { floats: record });
    const excused = excusedAmong(terms, record);
    const isOpen = (term: Term): boolean => !excused.has(term);
    return findForeign(live.filter(isOpen), record) ?? this.findOtherChoice(due.filter(isOpen), terms, record);
  }

  private findOtherChoice(due: readonly Term[], terms: readonly Term[], record: FloatRecord): Deviation | undefined {
    for (const term of due) {
      const choice = choiceOf(term);
      for (const [slot, operand] of choice?.args.entries() ?? []) {
        const made = term.sources[slot] === undefined ? [] : record.choicesOn(operand);
        if (choice === undefined || made.length === 0 || made.some((old) => areAlike(old, choice))) continue;
        const isOperand = (arg: Scalar): boolean =>
          typeof arg === 'number' && magnitudeOf(arg) === magnitudeOf(operand);
        const kept = terms.flatMap((other) => (other.args.some(isOperand) && choiceOf(other)) || []);
        const lost = made.filter((old) => !kept.some((other) => areAlike(old, other)));
        const { mayBeNaN } = this.facts.floats.of(this.instructions[term.pc].operands[slot]);
        const parting = findParting(choice, operand as Bits, made, lost, mayBeNaN);
        if (parting !== undefined) return { near: parting.twin.inst, difference: parting.difference };
      }
    }
    return undefined;
  }
}

/** A test is looked at with each of its outcomes. */
function lookOf({ pc, value }: Term): number {
  return 2 * pc + Number(value === 1);
}

function formulaOf({ origin }: Term): Formula | undefined {
  return origin.kind === 'computed' ? origin.formula : undefined;
}

function choiceOf(term: Term): Choice | undefined {
  const formula = formulaOf(term);
  return CHOOSERS.has(formula?.op) && formula?.types[0] === F32
    ? { op: formula.op as OpInfo, args: term.args }
    : undefined;
}

function isTellingResult(term: Term): boolean {
  const op = formulaOf(term)?.op;
  return term.type === F32 && isTelling(term.value) && op !== undefined && op !== Op.Select && op !== Op.Bitcast;
}

function tellsAnything(term: Term): boolean {
  return isTellingResult(term) || (choiceOf(term) !== undefined && term.args.some(isTelling));
}

/** Those that led to an output, an address or a branch, last first. */
function liveAmong(terms: readonly Term[]): Term[] {
  const isLive = new Uint8Array(terms.length);
  const live: Term[] = [];
  for (let at = terms.length - 1; at >= 0; at--) {
    const term = terms[at];
    if (!(term.isObserved || isLive[at])) continue;
    live.push(term);
    const { sources, args } = term;
    const formula = formulaOf(term);
    const isGuard = formula !== undefined && GUARDS.has(formula.op);
    const hidden = isGuard ? (casesOf(formula).find((one) => isIn(one, formula, args))?.hides ?? [0, 1, 2]) : undefined;
    for (let slot = 0; slot < sources.length; slot++) {
      const source = sources[slot];
      if (source !== undefined && !hidden?.includes(slot)) isLive[source.index] = 1;
    }
  }
  return live;
}

function isForeign(term: Term, record: FloatRecord): boolean {
  return isTellingResult(term) && !record.values.has(magnitudeOf(term.value));
}

/** What it computes on, but did not compute, the first shader must have read too. */
function hasForeignOperand(term: Term, record: FloatRecord): boolean {
  const op = formulaOf(term)?.op;
  if (op === undefined || op === Op.Select || op === Op.Bitcast) return false;
  return term.sources.some((source) => {
    const isRead = source?.origin.kind === 'input' || (source !== undefined && formulaOf(source)?.op === Op.Bitcast);
    return isRead && source.type === F32 && isTelling(source.value) && !record.values.has(magnitudeOf(source.value));
  });
}

function isNew(term: Term, record: FloatRecord): boolean {
  return isForeign(term, record) || hasForeignOperand(term, record);
}

/** Where the second shader may be more defined than the first, with all that comes of it. */
function excusedAmong(terms: readonly Term[], record: FloatRecord): Set<Term | undefined> {
  const excused = new Set<Term | undefined>();
  for (const term of terms) {
    const isInherited = excused.size > 0 && term.sources.some((source) => excused.has(source));
    if (isInherited || (isNew(term, record) && record.excuses(formulaOf(term)?.op, term.args))) excused.add(term);
  }
  return excused;
}

/** The first float that the first shader did not have, unless it was only a step on another way to one that it had. */
function findForeign(live: readonly Term[], record: FloatRecord): Deviation | undefined {
  const actedOn = new Set<Term | undefined>();
  let first: Term | undefined;
  for (const term of live) {
    const isActedOn = term.isObserved || actedOn.has(term);
    if (isActedOn && isNew(term, record)) first = term;
    const isRejoined = isTellingResult(term) && !isForeign(term, record) && !term.args.includes(term.value);
    const isDecisive = term.type !== F32 || choiceOf(term) !== undefined;
    // A texel or a derivative is judged where it is computed on.
    const passesOn = isDecisive || (isActedOn && !isRejoined && formulaOf(term) !== undefined);
    if (passesOn) for (const source of term.sources) actedOn.add(source);
  }
  if (first === undefined) return undefined;
  const { op, types } = formulaOf(first) as Formula;
  const operands = first.args.map((arg, slot) => formatScalar(arg, types[slot]));
  const output = `the ${op?.name} of ${operands.join(', ')}`;
  const near = first.args.flatMap((arg) => (isTelling(arg) && record.values.get(magnitudeOf(arg))) || [])[0];
  return { near, difference: { output, before: 'not computed', after: formatScalar(first.value, F32) } };
}
