/**
 * Finds out how often a loop runs, by running it on what
 * is known: constants, and all that the ops' own evaluators make of them.
 *
 * So a counter may wrap, step in any way, be a float or a vector, and be tested anywhere. A branch
 * on an unknown value is taken both ways, which leaves the count as an upper bound.
 */
import type { Constant } from '../ir/constants.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { Join } from '../ir/join.ts';
import * as Op from '../ir/ops/index.ts';
import type { Region } from '../ir/region.ts';
import type { Value } from '../ir/value.ts';

export interface LoopTrace {
  /** How often the body may start. The last time never repeats. */
  readonly iterations: number;
  /** About how many instructions the iterations leave when they are written out. */
  readonly size: number;
  /** The local variables that the loop indexes only with what is constant in each iteration. */
  readonly freedVariables: ReadonlySet<Value>;
  /** Whether it computes a hash such as `fract(sin(i) * 43758.5)`, which shows every bit of the GPU's own `sin`. */
  readonly computesHash: boolean;
}

export interface TraceLimits {
  readonly maxIterations: number;
  readonly maxSize: number;
}

/** Computes an instruction's result from other operands than its own, if they are constants that allow it. */
export interface Evaluator {
  fold(inst: Instruction, operands: readonly Value[]): Constant | undefined;
}

/** Undefined if the loop may run on past the limits. */
export function traceLoop(loop: Instruction, evaluator: Evaluator, limits: TraceLimits): LoopTrace | undefined {
  return new Tracer(evaluator, limits).trace(loop);
}

/** The instructions that one instruction is written as, without those in its regions. */
export function weightOf(inst: Instruction): number {
  if (inst.op === Op.Loop) return 2 + (inst.regions[0].join as Join).params.length;
  if (inst.op.isConstruct) return inst.exits.length > 1 ? 1 + inst.results.length : 1;
  return inst.op.isJump && inst.previous === undefined ? 0 : 1;
}

/** The region that a branch takes on a constant. */
export function takenRegion({ op, regions }: Instruction, selector: Constant): Region {
  if (op === Op.If) return regions[selector.bits ? 0 : 1];
  const labelled =
    selector.op === Op.Constant ? regions.find(({ labels }) => labels.includes(selector.bits)) : undefined;
  return labelled ?? (regions.find(({ isDefault }) => isDefault) as Region);
}

function isHashSeed(inst: Instruction): boolean {
  return (inst.op === Op.Sin || inst.op === Op.Cos || inst.op === Op.Tan) && losesLeadingDigits(inst, 3);
}

function losesLeadingDigits(value: Value, reach: number): boolean {
  const isCut = (user: Instruction): boolean =>
    user.op === Op.Fract || user.op === Op.FMod || user.op === Op.Floor || losesLeadingDigits(user, reach - 1);
  return reach > 0 && value.users().some(isCut);
}

type Arrival = (Constant | undefined)[];

class Tracer {
  private readonly evaluator: Evaluator;
  private readonly limits: TraceLimits;
  private size = 0;
  /** The values that are constant in the iteration at hand, the induction variables among them. */
  private readonly known = new Map<Value, Constant>();
  /** For each join that has been reached, the values on which all jumps to it agree. */
  private readonly arrivals = new Map<Join, Arrival>();
  private hasDecided = false;
  private computesHash = false;
  /** For each local that is indexed at run time, whether all those indices were known. */
  private readonly indexed = new Map<Value, boolean>();

  constructor(evaluator: Evaluator, limits: TraceLimits) {
    this.evaluator = evaluator;
    this.limits = limits;
  }

  trace(loop: Instruction): LoopTrace | undefined {
    const [body, continuing] = loop.regions;
    let iterations = 0;
    this.arrive(loop.edges[0]);
    while (this.arrivals.has(body.join as Join)) {
      if (iterations++ > this.limits.maxIterations) return undefined;
      this.known.clear();
      this.hasDecided = false;
      this.enter(body);
      this.enter(continuing);
      if (!this.hasDecided || this.size > this.limits.maxSize) return undefined;
    }
    const freed = [...this.indexed].filter(([, isKnown]) => isKnown).map(([variable]) => variable);
    return { iterations, size: this.size, freedVariables: new Set(freed), computesHash: this.computesHash };
  }

  /** Runs a region if a jump has reached it. */
  private enter(region: Region): void {
    if (this.bind(region.join as Join)) this.run(region);
  }

  private run(region: Region): void {
    for (let inst = region.first; inst !== undefined && this.size <= this.limits.maxSize; inst = inst.next) {
      if (inst.op.isConstruct) {
        this.runConstruct(inst);
        if (!this.bind(inst.target)) return;
      } else if (inst.op.isJump) {
        this.arrive(inst);
        if (inst.op !== Op.Continue && inst.op !== Op.Repeat) this.size += weightOf(inst);
      } else if (inst.op === Op.RepeatIf) this.runTest(inst);
      else this.runOperation(inst);
    }
  }

  private runConstruct(construct: Instruction): void {
    if (construct.op === Op.Loop) {
      this.size += weightOf(construct) + 1;
      this.run(construct.regions[0]);
      this.enter(construct.regions[1]);
      this.arrivals.delete(construct.regions[0].join as Join);
      return;
    }
    const selector = this.constantFor(construct.operands[0]);
    const taken = selector && takenRegion(construct, selector);
    if (taken === undefined) this.size += weightOf(construct);
    else this.hasDecided = true;
    for (const edge of construct.edges) if (taken === undefined || edge.target.region === taken) this.arrive(edge);
    for (const region of construct.regions) {
      if (region.join !== undefined) this.enter(region);
      else if (taken === undefined || region === taken) this.run(region);
    }
  }

  private runTest(test: Instruction): void {
    const condition = this.constantFor(test.operands[0]);
    if (condition === undefined) this.size++;
    else this.hasDecided = true;
    if (condition === undefined || condition.bits) this.arrive(test.edges[0]);
    if (condition === undefined || !condition.bits) this.arrive(test.edges[1]);
  }

  private runOperation(inst: Instruction): void {
    const value = this.evaluate(inst);
    this.computesHash ||= value !== undefined && isHashSeed(inst);
    if (value !== undefined) this.known.set(inst, value);
    else if (!this.isLocalElement(inst)) this.size++;
  }

  /** Whether it reaches an element of a local by indices that only now are constant, so that it can become a value. */
  private isLocalElement(inst: Instruction): boolean {
    const access = (inst.op === Op.Load || inst.op === Op.Store ? inst.operands[0] : inst) as Instruction;
    return access.op === Op.Access && access.type.mode === 'function' && this.noteIndices(access);
  }

  private noteIndices({ operands: [root, ...steps] }: Instruction): boolean {
    if (root.op !== Op.Variable || steps.every(({ op }) => op.isConstant)) return false;
    const isKnown = steps.every((step) => this.constantFor(step) !== undefined);
    this.indexed.set(root, isKnown && (this.indexed.get(root) ?? true));
    return isKnown;
  }

  private evaluate(inst: Instruction): Constant | undefined {
    if (inst.op.evaluator === undefined || !inst.operands.every(this.isKnown, this)) return undefined;
    return this.evaluator.fold(inst, inst.operands.map(this.valueFor, this));
  }

  private isKnown(value: Value): boolean {
    return value.op.isConstant || this.known.has(value);
  }

  private valueFor(value: Value): Value {
    return this.known.get(value) ?? value;
  }

  private constantFor(value: Value): Constant | undefined {
    return value.op === Op.Constant ? (value as Constant) : this.known.get(value);
  }

  private arrive({ target, operands }: Instruction): void {
    const earlier = this.arrivals.get(target);
    const values = operands.map((operand, index) => {
      const constant = this.constantFor(operand);
      return earlier === undefined || earlier[index] === constant ? constant : undefined;
    });
    this.arrivals.set(target, values);
  }

  /** Gives the params what has arrived. False if nothing has. */
  private bind(join: Join): boolean {
    const values = this.arrivals.get(join);
    this.arrivals.delete(join);
    if (values === undefined) return false;
    for (let i = 0; i < values.length; i++)
      if (values[i] !== undefined) this.known.set(join.params[i], values[i] as Constant);
    return true;
  }
}
