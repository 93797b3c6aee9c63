/** The IR's integers have no sign. This gives them the signs that need the fewest casts. */
import { Feature } from '../ir/features.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { Func, Module } from '../ir/module.ts';
import * as Op from '../ir/ops/index.ts';
import type { Type } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';
import { joinsOf, walk } from '../ir/walk.ts';

export const UNSIGNED = 0;
export const SIGNED = 1;
/** Either sign will do. */
export const FREE = 2;
/** An operand that has to have the result's sign. */
export const TIED = 3;

export type Sign = typeof UNSIGNED | typeof SIGNED;
export type Demand = Sign | typeof FREE | typeof TIED;

/** What a language demands of the signs of integers. */
export interface SignRules {
  /** For an instruction with an integer result. */
  resultSign(inst: Instruction): Sign | typeof FREE;
  /** For an integer operand of anything but a jump, a call or a return. */
  operandSign(inst: Instruction, index: number): Demand;
  /** For a function's param, or at -1 its result, if that is not for the optimizer to choose. */
  signatureSign?(func: Func, index: number): Sign | undefined;
}

export function hasSign({ type }: Value): boolean {
  return type.scalar.kind === 'int';
}

export function signOfType(type: Type): Sign {
  return type.signed ? SIGNED : UNSIGNED;
}

/** That of the image, sampled or not, which an instruction takes first. */
export function texelSign({ operands: [{ type }] }: Instruction): Sign {
  return signOfType((type.kind === 'image' ? type : type.element).element);
}

/** Nodes 0 and 1 stand for the two signs themselves. */
const FIXED_NODES = 2;

/** The dense number that `Signs` gave a value. Negative marks never collide with `freshMark`'s. */
export function slotOf(value: Value): number {
  return ~value.mark;
}

/**
 * Numbers the values of a module and gives each integer a sign. Values that have to agree
 * form a class, which takes the sign that most of the loads, stores and other fixed points around
 * it have. A value that some user needs with the other sign is cast once, where it is defined.
 */
export class Signs {
  /** The sign of what nothing constrains. One sign for all of it saves types and constants. */
  readonly usual: Sign;
  private readonly rules: SignRules;
  /** A union-find forest over the slots. A value of fixed sign points at that sign's node. */
  private readonly parents: number[] = [UNSIGNED, SIGNED];
  private readonly returnNodes = new Map<Func, number>();
  /** Pairs of a value's slot and the node that a user needs it to agree with, one of the two fixed. */
  private readonly demands: number[] = [];
  private readonly votes: Int32Array;
  private readonly casts: Uint8Array;

  constructor(module: Module, rules: SignRules) {
    this.rules = rules;
    walk(module.globals, (inst) => this.visit(inst, undefined));
    for (const func of module.functions) {
      this.returnNodes.set(func, rules.signatureSign?.(func, -1) ?? this.addNode());
      for (const param of func.params) {
        const slot = this.number(param);
        this.parents[slot] = rules.signatureSign?.(func, param.index) ?? slot;
      }
    }
    for (const func of module.functions) walk(func.body, (inst) => this.visit(inst, func));

    const { demands } = this;
    this.votes = new Int32Array(this.slotCount);
    let balance = 0;
    for (let i = 0; i < demands.length; i += 2) {
      const a = this.find(demands[i]);
      const b = this.find(demands[i + 1]);
      const vote = Math.min(a, b) === SIGNED ? 1 : -1;
      this.votes[Math.max(a, b)] += vote;
      balance += vote;
    }
    this.usual = balance > 0 || !module.mayUse(Feature.Unsigned) ? SIGNED : UNSIGNED;
    this.casts = new Uint8Array(this.slotCount);
    for (let i = 0; i < demands.length; i += 2) {
      if (this.signOfNode(demands[i]) !== this.signOfNode(demands[i + 1])) this.casts[demands[i]] = 1;
    }
  }

  get slotCount(): number {
    return this.parents.length;
  }

  of(value: Value): Sign {
    return hasSign(value) ? this.signOfNode(slotOf(value)) : UNSIGNED;
  }

  /** The sign of an instruction's `TIED` operands, though its own result may have none. */
  tiedTo(inst: Instruction): Sign {
    return this.signOfNode(slotOf(inst));
  }

  ofResult(func: Func): Sign {
    return this.signOfNode(this.returnNodes.get(func) as number);
  }

  needsCast(value: Value): boolean {
    return this.casts[slotOf(value)] === 1;
  }

  private visit(inst: Instruction, func: Func | undefined): void {
    const { op, operands, edges } = inst;
    const slot = this.number(inst);
    if (op.isConstruct) this.numberParams(inst);
    for (let i = 0; i < edges.length; i++) this.visit(edges[i], func);
    if (hasSign(inst)) {
      const sign = this.rules.resultSign(inst);
      if (op === Op.Call) this.parents[slot] = this.returnNodes.get(inst.callee) as number;
      else if (sign !== FREE) this.parents[slot] = sign;
    }
    for (let i = 0; i < operands.length; i++) {
      const operand = operands[i];
      if (operand.op.isConstant || !hasSign(operand)) continue;
      if (op.isJump) this.require(operand, slotOf(inst.target.params[i]));
      else if (op === Op.Call) this.require(operand, slotOf(inst.callee.params[i]));
      else if (op === Op.Return) this.require(operand, this.returnNodes.get(func as Func) as number);
      else {
        const demand = this.rules.operandSign(inst, i);
        if (demand !== FREE) this.require(operand, demand === TIED ? slot : demand);
      }
    }
  }

  private require(value: Value, node: number): void {
    const a = this.find(slotOf(value));
    const b = this.find(node);
    if (a < FIXED_NODES || b < FIXED_NODES) this.demands.push(slotOf(value), b);
    else this.parents[Math.max(a, b)] = Math.min(a, b);
  }

  private numberParams(construct: Instruction): void {
    for (const { params } of joinsOf(construct)) params.forEach(this.number, this);
  }

  private number(value: Value): number {
    const slot = this.addNode();
    value.mark = ~slot;
    return slot;
  }

  private addNode(): number {
    return this.parents.push(this.parents.length) - 1;
  }

  private find(start: number): number {
    const { parents } = this;
    let node = start;
    while (parents[node] !== node) {
      parents[node] = parents[parents[node]];
      node = parents[node];
    }
    return node;
  }

  private signOfNode(node: number): Sign {
    const root = this.find(node);
    if (root < FIXED_NODES) return root as Sign;
    return this.votes[root] === 0 ? this.usual : this.votes[root] > 0 ? SIGNED : UNSIGNED;
  }
}
