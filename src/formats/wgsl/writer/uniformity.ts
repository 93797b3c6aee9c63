/**
 * WGSL's uniformity analysis, on the IR that is about to be written. It may find a fault where a browser finds none,
 * since it merges all the calls of a function and all the stores to a variable, but never the reverse.
 *
 * It differs from `analysis/uniformity.ts` as the language does from hardware: it asks about control, and after a
 * conditional jump, control stays divergent to the end of what the jump leaves.
 */
import { rootOf } from '../../../analysis/pointers.ts';
import { builtInOf } from '../../../ir/decorations.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Func } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import { Effect } from '../../../ir/ops/op.ts';
import type { Region } from '../../../ir/region.ts';
import type { Effects } from './effects.ts';

/** `barrier`, or the diagnostic rule that is broken. */
export type UniformityFault = 'barrier' | 'derivative_uniformity' | 'subgroup_uniformity';

const UNIFORM_INPUTS = new Set(['WorkgroupId', 'NumWorkgroups', 'NumSubgroups']);
const DIVERGENT = {};

export function uniformityFaults(functions: readonly Func[], effects: Effects): Set<UniformityFault> {
  const graph = new Graph(effects);
  for (const func of functions) graph.region(func.body, func.entry, func, new Set());
  const divergent = new Set<object>([DIVERGENT]);
  for (const node of divergent) for (const next of graph.edges.get(node) ?? []) divergent.add(next);
  return new Set(graph.demands.filter(([node]) => divergent.has(node)).map(([, fault]) => fault));
}

/** Its nodes are values, points of control, variables for their contents, and functions for their results. */
class Graph {
  readonly edges = new Map<object, object[]>();
  readonly demands: [object, UniformityFault][] = [];
  private readonly effects: Effects;

  constructor(effects: Effects) {
    this.effects = effects;
  }

  /** Gives the control at its end. `escapes` collects the constructs that it jumps to, or the function. */
  region(region: Region, start: object, func: Func, escapes: Set<object>): object {
    let control = start;
    for (let inst = region.first; inst !== undefined; inst = inst.next) {
      for (const edge of inst.edges) this.jump(edge, control);
      if (inst.op.isConstruct) control = this.construct(inst, control, func, escapes);
      else if (inst.op.isJump) {
        this.jump(inst, control);
        escapes.add(inst.target.owner as Instruction);
      } else if (inst.op === Op.Return) {
        this.link([control, ...inst.operands], func);
        escapes.add(func);
      } else if (inst.op === Op.RepeatIf) this.link(inst.operands, region.owner as Instruction);
      else this.instruction(inst, control);
    }
    return control;
  }

  private construct(inst: Instruction, before: object, func: Func, outer: Set<object>): object {
    const escapes = new Set<object>();
    const after = {};
    this.link([before, ...inst.operands], inst);
    for (const region of inst.regions) this.link([this.region(region, inst, func, escapes)], after);
    if (inst.op === Op.Loop) this.link([after], inst);
    escapes.delete(inst);
    for (const target of escapes) outer.add(target);
    return escapes.size > 0 ? after : before;
  }

  private jump({ target, operands }: Instruction, control: object): void {
    for (const param of target.params) this.link([control, operands[param.index]], param);
  }

  private instruction(inst: Instruction, control: object): void {
    const { op, operands } = inst;
    const fault = faultOf(inst);
    if (fault !== undefined) this.demands.push([control, fault]);
    if (
      op === Op.UniformLoad ||
      op === Op.SubgroupShuffleUp ||
      op === Op.SubgroupShuffleDown ||
      op === Op.SubgroupShuffleXor
    )
      this.demands.push([operands[operands.length - 1], fault as UniformityFault]);
    if (op !== Op.UniformLoad) this.link(operands, inst);
    if (op === Op.Store && operands[0].type.mode === 'function') this.link([control, ...operands], rootOf(operands[0]));
    else if (op === Op.Call) this.call(inst, control);
    else if (this.diverges(inst)) this.link([DIVERGENT], inst);
  }

  private call(inst: Instruction, control: object): void {
    const { callee, operands } = inst;
    this.link([control], callee.entry);
    this.link([callee], inst);
    for (const param of callee.params) {
      const argument = operands[param.index];
      this.link([argument], param);
      if (param.type.mode === 'function') this.link([param, control], rootOf(argument));
    }
  }

  private diverges(inst: Instruction): boolean {
    const { op, operands } = inst;
    if (op !== Op.Load) return op !== Op.UniformLoad && op.has(Effect.Reads | Effect.Convergent);
    const [pointer] = operands;
    if (pointer.type.mode === 'in') return !UNIFORM_INPUTS.has(builtInOf(rootOf(pointer) as Instruction) ?? '');
    return pointer.type.mode !== 'function' && !this.effects.isFixed(pointer);
  }

  private link(sources: readonly object[], to: object): void {
    for (const source of sources) {
      const known = this.edges.get(source);
      if (known === undefined) this.edges.set(source, [to]);
      else known.push(to);
    }
  }
}

function faultOf({ op }: Instruction): UniformityFault | undefined {
  if (op === Op.ControlBarrier || op === Op.UniformLoad) return 'barrier';
  if (op === Op.Call || op === Op.Gather || !op.has(Effect.Convergent)) return undefined;
  return op.has(Effect.SeesLanes) ? 'subgroup_uniformity' : 'derivative_uniformity';
}
