/** Overrides become specialization constants, or plain constants where the caller gives their values. */
import type { Constant } from '../../../ir/constants.ts';
import { decoration, NONE } from '../../../ir/decorations.ts';
import { BurnishError } from '../../../ir/error.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import * as Op from '../../../ir/ops/index.ts';
import { MAX_OVERRIDE_ID, Wgsl } from '../../../ir/wgsl.ts';
import { fail } from '../../source/fault.ts';
import type { Context } from './context.ts';
import { fits } from './literals.ts';
import { Operand, Phase } from './operand.ts';
import { allowAttributes } from './parse-attributes.ts';
import { numberOf } from './slots.ts';
import type { Declaration } from './syntax.ts';
import { BOOL, I32, type Type } from './types.ts';
import { typeAndValue } from './values.ts';

/** By name, or by `@id`. A string is a number or `true` or `false`, as on a command line. */
export type OverrideValues = Readonly<Record<string, number | boolean | string>>;

export class Overrides {
  private readonly cx: Context;
  private readonly given: ReadonlyMap<string, OverrideValues[string]>;
  private readonly keys = new Set<string>();
  private readonly ids = new Set<number>();
  /** Those with no `@id`. One that has been given a value has no instruction. */
  private readonly unnumbered: { readonly at: number; readonly inst: Instruction | undefined }[] = [];

  constructor(cx: Context, given: OverrideValues) {
    this.cx = cx;
    this.given = new Map(Object.entries(given));
  }

  declare(node: Declaration): Operand {
    const { cx } = this;
    const { at, name, attributes } = node;
    allowAttributes(attributes, ['id'], 'an override');
    const { type, initial } = typeAndValue(cx, node, Phase.Override);
    if (type.kind !== 'scalar') fail(at, `an override is a scalar, not ${type}`);
    const id = attributes.length > 0 ? numberOf(cx, attributes[0], MAX_OVERRIDE_ID) : undefined;
    if (id !== undefined && this.ids.has(id)) fail(at, `two overrides have @id(${id})`);
    this.keys.add(name);
    if (id !== undefined) {
      this.ids.add(id);
      this.keys.add(String(id));
    }

    const value = this.given.get(name) ?? (id === undefined ? undefined : this.given.get(String(id)));
    const inst = value === undefined ? this.specConstant(name, type, initial, id) : undefined;
    if (id === undefined) this.unnumbered.push({ at, inst });
    return new Operand(type, inst ?? this.constant(node, type, value as OverrideValues[string]), Phase.Override);
  }

  /** Gives the lowest free `SpecId`s to the overrides with no `@id`, in the order of the text. */
  finish(file: string | undefined): void {
    const unknown = [...this.given.keys()].find((key) => !this.keys.has(key));
    if (unknown !== undefined) throw new BurnishError(`there is no override '${unknown}'`, undefined, file);
    let id = 0;
    for (const { inst } of this.unnumbered.sort((a, b) => a.at - b.at)) {
      while (this.ids.has(id)) id++;
      if (inst !== undefined) inst.decorations = [decoration('SpecId', id), ...inst.decorations];
      id++;
    }
  }

  private specConstant(name: string, type: Type, initial: Operand | undefined, id: number | undefined): Instruction {
    const { builder, constants } = this.cx.emitter;
    const literals = type === I32 ? Op.SIGNED_SPEC_CONSTANT : NONE;
    const inst = builder.emit(Op.SpecConstant, [initial?.value ?? constants.zero(type.ir)], literals);
    inst.name = name;
    inst.decorations = [
      ...(id === undefined ? [] : [decoration('SpecId', id), decoration(Wgsl.Numbered)]),
      decoration(Wgsl.Override, name),
      ...(initial === undefined ? [decoration(Wgsl.Required)] : []),
    ];
    return inst;
  }

  private constant({ at, name }: Declaration, type: Type, given: OverrideValues[string]): Constant {
    const text = String(given).trim();
    const number = text === 'true' ? 1 : text === 'false' ? 0 : Number(text || Number.NaN);
    const { constants } = this.cx.module;
    if (type === BOOL && !Number.isNaN(number)) return constants.bool(number !== 0);
    if (!fits(number, type) || (type.isInteger && !Number.isInteger(number)))
      fail(at, `the override '${name}' is ${type}, and cannot be '${text}'`);
    return constants.of(type.ir, number);
  }
}
