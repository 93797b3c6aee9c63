/**
 * Decides which values get a `let`, and what each jump assigns.
 *
 * A nested value is computed where its text stands, which is later than in the IR. So this walks the function with a
 * clock, and binds any value whose inputs have changed by then. A param is such a value too, read from its variable,
 * and that is all that a swap or a lost copy needs.
 */
import { NONE } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Join, Param } from '../../ir/join.ts';
import type { Func } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { Effect } from '../../ir/ops/op.ts';
import type { Region } from '../../ir/region.ts';
import type { Value } from '../../ir/value.ts';
import { joinsOf, walk } from '../../ir/walk.ts';
import type { Effects, State } from './effects.ts';
import { keepForNeighbours } from './neighbours.ts';
import { chooseNesting, type Lengths, type Nesting } from './nesting.ts';
import { type ParamVariable, ParamVariables } from './param-variables.ts';

export interface Assignment {
  readonly variable: ParamVariable;
  readonly param: Param;
  readonly value: Value;
}

/** What a language demands of the form of some values. */
export interface Demands {
  /** The params of loops that share their variables with no other. */
  readonly counters: ReadonlySet<Value>;
  /** Pure values whose text stands wherever they are used. */
  readonly nested: ReadonlySet<Value>;
}

const NO_DEMANDS: Demands = { counters: new Set(), nested: new Set() };

export class Bindings {
  readonly variables: ParamVariables;
  private readonly effects: Effects;
  private readonly nesting: Nesting;
  private readonly copies = new Set<Value>();
  private readonly assignments = new Map<Instruction, readonly Assignment[]>();
  private readonly reads = new Map<Value, { readonly time: number; readonly states: readonly State[] }>();
  private readonly changedAt = new Map<State, number>();
  /** Each change, with the time of the one before it, so that an arm can be undone. */
  private readonly trail: [State, number][] = [];
  /** What changed on the ways out of ifs, to be seen at the joins of the innermost loop or switch. */
  private escaped = new Set<State>();
  private clock = 0;

  /** `minified` is given for minified text. */
  constructor(func: Func, effects: Effects, minified: Lengths | undefined, demands = NO_DEMANDS) {
    this.effects = effects;
    this.variables = new ParamVariables(func, demands.counters);
    this.nesting = chooseNesting(this.variables, effects, minified, demands.nested);
    keepForNeighbours(this.variables, effects, this.nesting.nested, demands.nested);
    this.region(func.body);
  }

  isNested(value: Value): boolean {
    return this.nesting.nested.has(value);
  }

  /** Gives a nested instruction a `let` after all. What is current at its use is so at its own place too. */
  bind(inst: Value): void {
    this.nesting.nested.delete(inst);
  }

  isNeeded(inst: Instruction): boolean {
    return this.nesting.mentions.has(inst);
  }

  isUsed(value: Value): boolean {
    return (this.nesting.mentions.get(value) ?? 0) > 0;
  }

  /** Whether the param is read from its variable into a `let`, as soon as it exists. */
  isCopied(param: Param): boolean {
    return this.copies.has(param);
  }

  /** Those to make before a jump or a construct, in order. */
  assignmentsBefore(inst: Instruction): readonly Assignment[] {
    return this.assignments.get(inst) ?? NONE;
  }

  /** Whether its text must run whenever its statement does, so that it cannot follow `&&`. */
  mustRun(value: Value): boolean {
    if (!this.isNested(value)) return false;
    const inst = value as Instruction;
    return (
      (this.effects.of(inst) & (Effect.Writes | Effect.Convergent)) !== 0 || inst.operands.some(this.mustRun, this)
    );
  }

  private region(region: Region): void {
    for (let inst = region.first; inst !== undefined; inst = inst.next) {
      if (!this.isNeeded(inst)) continue;
      if (inst.op.isConstruct) this.construct(inst);
      else if (inst.op.isJump) this.assign(inst, [inst]);
      else this.instruction(inst);
    }
  }

  private instruction(inst: Instruction): void {
    if (inst.op === Op.RepeatIf) this.assign(inst, inst.edges);
    const states = this.effects.dependsOn(inst);
    if (states.length > 0 || !this.isNested(inst)) this.placeOperands(inst);
    const changes = this.effects.changes(inst);
    for (let i = 0; i < changes.length; i++) this.change(changes[i]);
    if (states.length > 0) this.reads.set(inst, { time: this.clock, states });
  }

  private construct(inst: Instruction): void {
    const { op, regions } = inst;
    // The values of an empty arm are assigned beforehand, which saves the `else`.
    const idle = op === Op.If && inst.exits.length === 2 ? regions.findLast((arm) => arm.isEmpty) : undefined;
    this.assign(inst, idle === undefined ? inst.edges : [idle.terminator]);
    this.placeOperands(inst);
    this.change('control');
    this.change('order');
    if (op === Op.Loop) {
      for (const state of this.changesWithin(inst)) this.change(state);
      this.arrive(regions[0].join);
    }
    const outerEscapes = this.escaped;
    if (op !== Op.If) this.escaped = new Set();
    const changed = op === Op.If ? new Set<State>() : this.escaped;
    for (const region of regions) {
      if (region === idle) continue;
      const start = this.trail.length;
      if (op === Op.Loop && region === regions[1]) {
        for (const state of changed) this.change(state);
        this.arrive(region.join);
      }
      this.region(region);
      const seenFrom = fallsOut(region) ? changed : this.escaped;
      for (const [state, time] of this.trail.splice(start).reverse()) {
        this.changedAt.set(state, time);
        seenFrom.add(state);
      }
    }
    this.escaped = outerEscapes;
    for (const state of changed) this.change(state);
    this.arrive(inst.target);
  }

  private changesWithin(loop: Instruction): Set<State> {
    const states = new Set<State>();
    const visit = (inst: Instruction): void => {
      for (const state of this.effects.changes(inst)) states.add(state);
      if (!inst.op.isConstruct) return;
      for (const { params } of joinsOf(inst)) for (const param of params) states.add(this.variables.of(param) as State);
    };
    for (const region of loop.regions) walk(region, visit);
    visit(loop);
    return states;
  }

  private arrive(join: Join | undefined): void {
    for (const param of join?.params ?? []) {
      const variable = this.variables.of(param) as ParamVariable;
      this.reads.set(param, { time: this.clock, states: [variable] });
    }
  }

  private assign(before: Instruction, jumps: readonly Instruction[]): void {
    const pending = new Map<ParamVariable, Assignment>();
    for (const { target, operands } of jumps) {
      for (const param of target.params) {
        const variable = this.variables.of(param) as ParamVariable;
        const value = operands[param.index];
        const isThere = this.variables.of(value) === variable && this.isCurrent(value);
        if (!isThere && value.op !== Op.Undef) pending.set(variable, { variable, param, value });
      }
    }
    if (pending.size === 0) return;
    const ordered = this.readersFirst(pending);
    this.assignments.set(before, ordered);
    for (const { variable, value } of ordered) {
      this.place(value);
      this.change(variable);
    }
  }

  /** Each assignment comes before those to the variables that it reads, unless they form a cycle. */
  private readersFirst(pending: ReadonlyMap<ParamVariable, Assignment>): Assignment[] {
    const ordered: Assignment[] = [];
    const seen = new Set<Assignment>();
    // A loop's counter goes last, where `for` can take it.
    const wanted = [...pending.values()].sort((a, b) => Number(a.variable.isCounter) - Number(b.variable.isCounter));
    const stack = wanted.map((assignment): [Assignment, boolean] => [assignment, false]);
    for (let top = stack.pop(); top !== undefined; top = stack.pop()) {
      const [assignment, isDone] = top;
      if (isDone) ordered.push(assignment);
      if (seen.has(assignment)) continue;
      seen.add(assignment);
      stack.push([assignment, true]);
      for (const variable of this.variablesIn(assignment.value)) {
        const later = pending.get(variable);
        if (later !== undefined) stack.push([later, false]);
      }
    }
    return ordered.reverse();
  }

  private variablesIn(value: Value): ParamVariable[] {
    if (this.isNested(value)) return (value as Instruction).operands.flatMap(this.variablesIn, this);
    const variable = this.variables.of(value);
    return variable === undefined ? [] : [variable];
  }

  /** The value's text stands here. */
  private place(value: Value): void {
    if (!this.isCurrent(value)) {
      if (value.op === Op.Param) this.copies.add(value);
      else this.nesting.nested.delete(value);
    } else if (this.isNested(value)) this.placeOperands(value as Instruction);
  }

  private placeOperands({ operands }: Instruction): void {
    for (let i = 0; i < operands.length; i++) if (!operands[i].op.isConstant) this.place(operands[i]);
  }

  private isCurrent(value: Value): boolean {
    const read = this.reads.get(value);
    return read === undefined || read.states.every((state) => (this.changedAt.get(state) ?? 0) <= read.time);
  }

  private change(state: State): void {
    this.trail.push([state, this.changedAt.get(state) ?? 0]);
    this.changedAt.set(state, ++this.clock);
  }
}

/** Whether the text of an arm may run into what follows its `if`. */
export function fallsOut({ terminator }: Region): boolean {
  return terminator.op === Op.Yield || terminator.op === Op.Unreachable;
}
