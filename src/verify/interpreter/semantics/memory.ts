import { type Bits, type Data, signedValue, wrap } from '../../../ir/bits.ts';
import { decorationNumber } from '../../../ir/decorations.ts';
import { partOf } from '../../../ir/ops/evaluators.ts';
import * as Op from '../../../ir/ops/index.ts';
import { rootOf } from '../../../ir/pointers.ts';
import type { Type } from '../../../ir/types.ts';
import { Abandoned } from '../abandoned.ts';
import type { Invocation } from '../invocation.ts';
import { type Layout, partLayout, partOffset } from '../layout.ts';
import { LocalMemory, Pointer } from '../memory.ts';
import { arithmetic, evaluatorOn } from './arithmetic.ts';
import { type Meaning, type Semantics, single, together } from './define.ts';

const ADDRESS_BITS = 48;
const ISOLATED_LENGTH = 2 ** 16;

export function deviceAddress(bits: bigint): number {
  return Number(BigInt.asUintN(ADDRESS_BITS, bits));
}

/** A device address is a plain integer until something is reached through it. */
export function pointerFrom(data: Data, type: Type, { run }: Invocation): Pointer {
  if (data instanceof Pointer) return data;
  const address = data === undefined ? Number.NaN : deviceAddress(BigInt(data as Bits));
  return new Pointer(run.storage.device, address, run.program.layouts.explicit(type.element));
}

function addressOf(data: Data): Data {
  if (!(data instanceof Pointer)) return data;
  return data.isValid ? wrap(data.address, 64) : undefined;
}

/** A read out of range gives an undefined value, as it does with robust buffer access. */
export function loadFrom(pointer: Pointer, invocation: Invocation): Data {
  const { run } = invocation;
  if (pointer.isValid) return (run.traffic?.through(pointer, invocation) ?? pointer).load();
  run.noteFault('reads through an index that is undefined or out of range', true);
  return undefined;
}

/** A write out of range may land anywhere in its variable. */
export function storeTo(pointer: Pointer, value: Data, invocation: Invocation): void {
  const { memory } = pointer;
  if (invocation.isHelper && memory.isExternal) return;
  if (pointer.isValid) (invocation.run.traffic?.through(pointer, invocation) ?? pointer).store(value);
  else {
    const fault = 'writes through an index that is undefined or out of range';
    if (!(memory instanceof LocalMemory)) throw new Abandoned(fault);
    invocation.run.noteFault(fault, true);
    invocation.run.storage.spoil(memory);
  }
}

const variable: Meaning = single((inst, { layouts }) => {
  const { mode, element } = inst.type;
  if (mode === 'function') return () => new Pointer(new LocalMemory(), 0, layouts.packed(element)).asData;
  return (initializer, invocation) => {
    const pointer = invocation.run.storage.variable(invocation, inst);
    if (initializer.length > 0) pointer.store(initializer[0]);
    return pointer.asData;
  };
});

const specConstant: Meaning = single((inst) => {
  const id = decorationNumber(inst, 'SpecId');
  return ([initial], { run }) =>
    id === undefined ? initial : run.inputs.specialization(id, inst.type, initial as Bits);
});

/** In isolation, an array outside the invocation is long enough however it is specialized. */
export function extentOf({ type, count }: Layout, { mode }: Type, { run }: Invocation): number {
  const isOpenEnded =
    run.inputs.recipe.isIsolated && type.specLength !== undefined && mode !== 'function' && mode !== 'private';
  return isOpenEnded ? Math.max(count, ISOLATED_LENGTH) : count;
}

const access: Meaning = single(({ op, operands }) => {
  const { type } = operands[0];
  const firstStep = op === Op.PtrAccess ? 2 : 1;
  return (args, invocation) => {
    const base = pointerFrom(args[0], type, invocation);
    let { address, layout } = base;
    if (op === Op.PtrAccess) {
      const steps = args[1] === undefined ? Number.NaN : Number(signedValue(args[1] as Bits, operands[1].type.width));
      address += steps * (base.memory.isExternal ? type.stride || layout.size : layout.size);
      if (address < 0) address = Number.NaN;
    }
    for (let i = firstStep; i < args.length; i++) {
      const index = Number(args[i]);
      address +=
        index < layout.count || index < extentOf(layout, type, invocation) ? partOffset(layout, index) : Number.NaN;
      layout = partLayout(layout, index);
    }
    return new Pointer(base.memory, address, layout).asData;
  };
});

const load: Meaning = single(({ operands: [source] }) => {
  const root = rootOf(source);
  return (args, invocation) => {
    const pointer = pointerFrom(args[0], source.type, invocation);
    const value = loadFrom(pointer, invocation);
    if (value === undefined && pointer.isValid && pointer.memory.isUnset?.(pointer.address))
      invocation.run.uninitialized.add(root);
    return value;
  };
});

const store: Meaning = single(({ operands: [{ type }], literals: [mask] }) => (args, invocation) => {
  const pointer = pointerFrom(args[0], type, invocation);
  const value = type.element.mode === 'global' ? addressOf(args[1]) : args[1];
  if (mask === undefined) storeTo(pointer, value, invocation);
  else {
    for (let lane = 0; lane < pointer.layout.count; lane++) {
      if ((mask >> lane) & 1) storeTo(pointer.part(lane), partOf(value, lane), invocation);
    }
  }
  return undefined;
});

const copy: Meaning = single(({ operands }) => (args, invocation) => {
  const value = loadFrom(pointerFrom(args[1], operands[1].type, invocation), invocation);
  storeTo(pointerFrom(args[0], operands[0].type, invocation), value, invocation);
  return undefined;
});

/** Indices are not checked against it: a buffer has whatever the shader asks of it. */
const arrayLength: Meaning = single(
  ({ type: { width }, operands: [{ type }], literals: [member] }) =>
    (args, invocation) => {
      const length = lengthOf(pointerFrom(args[0], type, invocation).part(member), invocation);
      return length === undefined ? undefined : wrap(length, width);
    },
);

const elementCount: Meaning = single(({ operands: [{ type }] }) => (args, invocation) => {
  return lengthOf(pointerFrom(args[0], type, invocation), invocation);
});

function lengthOf({ memory, address, layout, isValid }: Pointer, { run }: Invocation): number | undefined {
  if (!isValid) return undefined;
  const isKnown = layout.isBounded || !layout.type.isRuntimeArray;
  return isKnown ? layout.count : run.inputs.arrayLength(memory.key, address, layout.stride);
}

/** All load once all have arrived, and before any goes on. */
const uniformLoad: Meaning = together(Infinity, ({ operands: [{ type }] }) => ({ args, invocation }) => {
  invocation.barriers++;
  return loadFrom(pointerFrom(args[0], type, invocation), invocation);
});

const resizeAddress: Meaning = single(({ type }) => ([source]) => {
  const address = addressOf(source) as Bits | undefined;
  return address === undefined ? undefined : wrap(address, type.kind === 'pointer' ? 64 : type.width);
});

const castAddress: Meaning = single(({ type, operands: [source] }) => {
  const evaluate = evaluatorOn(Op.Bitcast, source, 1, type);
  return (args) => evaluate([addressOf(args[0])]);
});

const bitcast: Meaning = (inst, program) =>
  (inst.operands[0].type.kind === 'pointer' ? castAddress : arithmetic)(inst, program);

export const MEMORY: Semantics = [
  [Op.Variable, variable],
  [Op.SpecConstant, specConstant],
  [Op.Access, access],
  [Op.PtrAccess, access],
  [Op.Load, load],
  [Op.Store, store],
  [Op.Copy, copy],
  [Op.ArrayLength, arrayLength],
  [Op.ElementCount, elementCount],
  [Op.UniformLoad, uniformLoad],
  [Op.PointerToInt, resizeAddress],
  [Op.IntToPointer, resizeAddress],
  [Op.Bitcast, bitcast],
];
