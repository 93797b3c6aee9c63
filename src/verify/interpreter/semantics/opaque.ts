/**
 * Unmodelled instructions. One with effects goes in the trace, with its operands and what they
 * point to, and gives back values keyed by its place there. The others give values keyed by their
 * operands, so they may move or go.
 */

import { type Bits, type Data, floatFormat } from '../../../ir/bits.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { partOf } from '../../../ir/ops/evaluators.ts';
import * as Op from '../../../ir/ops/index.ts';
import { isReadOnly } from '../../../ir/pointers.ts';
import { I32, type Type } from '../../../ir/types.ts';
import { hashText, mix, mixWide } from '../../inputs/hash.ts';
import type { Invocation } from '../invocation.ts';
import { CellMemory, generate, Pointer, snapshotOf } from '../memory.ts';
import { OUTGOING_DATA } from '../storage.ts';
import { type Meaning, type Semantics, single } from './define.ts';

/** The cells that each operand has in a trace entry. A larger pointee is known only by its address. */
const OPERAND_STRIDE = 2 ** 12;

/** The ray data that an instruction reaches without naming it. */
const IMPLIED_DATA: readonly (readonly [instruction: RegExp, data: RegExp])[] = [
  [/^Op(Trace|TraceMotion|ExecuteCallable)NV$/, OUTGOING_DATA],
  [/^OpReportIntersection/, /^HitAttribute/],
];

/** What tells the instruction from others, apart from its operands. */
function titleOf(inst: Instruction): string {
  const { name, args } = inst.opaque;
  const words = args.flatMap((arg) =>
    arg.kind === 'literal' ? [`${arg.word}`] : arg.kind === 'string' ? [arg.text] : [],
  );
  const places = inst.decorations.filter(
    ({ kind }) => kind === 'DescriptorSet' || kind === 'Binding' || kind === 'BuiltIn',
  );
  return [name, ...words, ...places.map((place) => place.args[0])].join(' ');
}

function isSmall({ layout, isValid }: Pointer): boolean {
  return isValid && layout.size < OPERAND_STRIDE;
}

/** Every scalar that the operands hold or point to. */
function operandCells({ operands }: Instruction, args: readonly Data[], { run }: Invocation): CellMemory {
  const cells = new CellMemory((at) => ` operand ${Math.floor(at / OPERAND_STRIDE)}[${at % OPERAND_STRIDE}]`);
  const put = (address: number, type: Type, data: Data): void => {
    if (type.kind === 'sampled_image') for (const half of [0, 1]) cells.write(address + half, I32, partOf(data, half));
    else new Pointer(cells, address, run.program.layouts.packed(type)).store(data);
  };
  for (const [index, arg] of args.entries()) {
    const address = index * OPERAND_STRIDE;
    if (!(arg instanceof Pointer)) put(address, operands[index].type, arg);
    else {
      if (isSmall(arg)) put(address, arg.layout.type, arg.load());
      if (arg.memory.isExternal) put(address + OPERAND_STRIDE - 1, I32, mixWide(arg.memory.key, arg.address));
    }
  }
  return cells;
}

function seeded(type: Type, key: number, { run }: Invocation): Data {
  const { layouts } = run.program;
  if (type.kind === 'void') return undefined;
  if (type.kind !== 'pointer' || type.mode === 'global') {
    return generate(layouts.packed(type), (address, scalar) => run.inputs.draw(mixWide(key, address), scalar));
  }
  return new Pointer(run.storage.buffer(`opaque memory ${key}`), 0, layouts.explicit(type.element)).asData;
}

/** Floats count at half precision, so that rounding noise seldom changes the key. */
function keyOf(bits: Bits, type: Type): number {
  if (type.kind !== 'float') return mixWide(0, Number(bits));
  return floatFormat(16).encode(floatFormat(type.width).decode(bits) + 0) as number;
}

const withoutEffects: Meaning = single((inst) => {
  const title = hashText(titleOf(inst));
  return (args, invocation) => {
    const cells = operandCells(inst, args, invocation);
    let key = title;
    for (const [address, type] of cells.written) {
      const bits = cells.read(address, type);
      if (bits === undefined) return undefined;
      key = mix(key, keyOf(bits as Bits, type));
    }
    return seeded(inst.type, key, invocation);
  };
});

const withEffects: Meaning = single((inst) => {
  const title = titleOf(inst);
  const implied = IMPLIED_DATA.find(([instruction]) => instruction.test(inst.opaque.name))?.[1];
  return (args, invocation) => {
    const { run } = invocation;
    const entry = run.record(invocation, title, operandCells(inst, args, invocation));
    const key = hashText(entry);
    for (const [name, memory] of invocation.memories) {
      if (!implied?.test(name)) continue;
      run.observed.set(`${entry} ${name}`, snapshotOf(memory));
      if (implied === OUTGOING_DATA) memory.reset((address, type) => run.inputs.draw(mixWide(key, address), type));
    }
    for (const [index, arg] of args.entries()) {
      const isWritable =
        arg instanceof Pointer && isSmall(arg) && inst.op !== Op.OpaqueExit && !isReadOnly(inst.operands[index]);
      if (isWritable) arg.store(seeded(arg.layout.type, mix(key, index), invocation));
    }
    if (inst.op === Op.OpaqueExit) invocation.isRunning = false;
    return seeded(inst.type, key, invocation);
  };
});

export const OPAQUE: Semantics = [
  [Op.Opaque, withEffects],
  [Op.OpaqueExit, withEffects],
  [Op.OpaqueRead, withoutEffects],
  [Op.OpaquePure, withoutEffects],
];
