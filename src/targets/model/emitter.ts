/** Writes machine instructions into blocks, and first moves to registers what they cannot take as it is. */

import type { Constant } from '../../ir/constants.ts';
import * as Op from '../../ir/ops/index.ts';
import { Effect } from '../../ir/ops/op.ts';
import type { Form } from './form.ts';
import type { Block, Loop, Machine, Source } from './machine.ts';
import { isRegister, KEEP, Register } from './machine.ts';
import type { Recipe } from './recipes.ts';

/** What the hardware loads before the shader starts has its own place. */
const PRELOADED: readonly Source[] = [];
/** A constant is loaded again after this many instructions, so that it does not hold a register for long. */
const CONSTANT_REACH = 20;
const LASTING = Effect.Writes | Effect.Fence | Effect.Kills;

export class Emitter {
  readonly blocks: Block[] = [];
  private readonly machine: Machine;
  private block: Block = { instructions: [], loop: undefined };
  private readonly loaded = new Map<Constant, { readonly register: Register; readonly at: number }>();

  constructor(machine: Machine) {
    this.machine = machine;
    this.blocks.push(this.block);
  }

  get loop(): Loop | undefined {
    return this.block.loop;
  }

  startBlock(loop: Loop | undefined): void {
    this.block = { instructions: [], loop };
    this.blocks.push(this.block);
    if (!this.machine.keepsConstants) this.loaded.clear();
  }

  /** Gives a register for each of `widths`. One that no instruction writes is scalar if the value is uniform. */
  follow(
    recipe: Recipe,
    sources: readonly Source[],
    widths: readonly number[],
    effects = 0,
    isUniform = false,
  ): Register[] {
    const { send, once = [], receive } = recipe;
    const sent = send ? sources.map((source) => (isDescriptor(source) ? source : this.sent(send, source))) : sources;
    if (receive === undefined) {
      if (once.length > 0) return this.chain(once, sent, widths, effects);
      if (effects & LASTING) this.keep(sent);
      return widths.map((bits) => Object.assign(new Register(bits, isUniform), { row: PRELOADED }));
    }
    const request = once.length > 0 ? this.chain(once, sent, [0], effects) : sent;
    return widths.map((bits) => this.chain(receive, request, [bits], 0)[0]);
  }

  copy(source: Source, target: Register): void {
    const isLoaded = !isRegister(source) && this.machine.placeOf(source) === 'register';
    const hasLiteral = !isRegister(source) && this.machine.placeOf(source) === 'literal';
    const form = (isLoaded && this.machine.loadConstant) || this.machine.move;
    this.append(form, [source], [target], 0, hasLiteral);
  }

  /** A register lies in one row at the most, so a lane that has its place in another is copied. */
  inRow(lanes: readonly Source[]): readonly Source[] {
    const [first] = lanes;
    const known = isRegister(first) ? first.row?.slice(first.row.indexOf(first)) : undefined;
    if (lanes.every((lane, index) => lane === known?.[index])) return lanes;
    const row: Source[] = [];
    for (const lane of lanes) {
      const isFree = isRegister(lane) ? !lane.isScalar && lane.row === undefined : lane.op === Op.Undef;
      const placed = isFree ? lane : this.copied(lane);
      if (isRegister(placed)) placed.row = row;
      row.push(placed);
    }
    return row;
  }

  private sent(forms: readonly Form[], source: Source): Register {
    return this.chain(forms, [source], [this.machine.minBits], 0)[0];
  }

  /** An output that stays in its register costs no instruction, but what computes it does. */
  private keep(sources: readonly Source[]): void {
    const registers = sources.map((source) => (isRegister(source) && !source.isScalar ? source : this.moved(source)));
    this.append(KEEP, registers, [], Effect.Writes, false);
  }

  private chain(
    forms: readonly Form[],
    sources: readonly Source[],
    widths: readonly number[],
    effects: number,
  ): Register[] {
    let results: Register[] = [];
    for (const [index, form] of forms.entries()) {
      const isLast = index === forms.length - 1;
      const operands = this.acceptable(form, index === 0 ? sources : results);
      const isScalar = form.isScalar === true;
      results = (isLast ? widths : [widths[0] ?? 0]).map((bits) => new Register(bits, isScalar));
      if (results.length > 1) for (const result of results) result.row = results;
      const hasLiteral = operands.some((source) => !isRegister(source) && this.machine.placeOf(source) === 'literal');
      this.append(form, operands, results, effects, hasLiteral);
    }
    return results;
  }

  private acceptable({ refuses, isScalar }: Form, sources: readonly Source[]): Source[] {
    let room = refuses === 'shared' ? 0 : isScalar ? sources.length : (this.machine.maxSharedSources ?? sources.length);
    let literal: Source | undefined;
    return sources.map((source, index) => {
      if (isRegister(source)) {
        const isFree = !source.isScalar || isDescriptor(source) || (room >= 0 && sources.indexOf(source) < index);
        return isFree || --room >= 0 ? source : this.moved(source);
      }
      if (source.op === Op.Undef || source === literal) return source;
      const place = this.machine.placeOf(source);
      if (place === 'inline' && refuses !== 'shared') return source;
      if (place !== 'literal' || refuses !== undefined || literal !== undefined || --room < 0)
        return this.moved(source);
      literal = source;
      return source;
    });
  }

  private moved(source: Source): Register {
    const at = this.block.instructions.length;
    const known = isRegister(source) ? undefined : this.loaded.get(source);
    if (known !== undefined && (this.machine.keepsConstants || at - known.at <= CONSTANT_REACH)) return known.register;
    const register = this.copied(source);
    if (!isRegister(source)) this.loaded.set(source, { register, at });
    return register;
  }

  private copied(source: Source): Register {
    const bits = isRegister(source) ? source.bits : source.type.width;
    const register = new Register(Math.max(bits, this.machine.minBits), false);
    this.copy(source, register);
    return register;
  }

  private append(
    form: Form,
    sources: readonly Source[],
    results: Register[],
    effects: number,
    hasLiteral: boolean,
  ): void {
    const isAccess = (effects & (LASTING | Effect.Reads)) !== 0;
    const inst = {
      form,
      sources,
      results,
      isAccess,
      hasEffect: (effects & LASTING) !== 0,
      hasLiteral,
      isModified: false,
    };
    for (const result of results) result.writers.push(inst);
    this.block.instructions.push(inst);
  }
}

function isDescriptor(source: Source): boolean {
  return isRegister(source) && source.bits === 0 && source.isScalar;
}
