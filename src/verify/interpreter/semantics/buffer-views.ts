/** WGSL's raw buffers. One whose type has no size is as long as the shader needs. */
import { alignOf } from '../../../analysis/wgsl-layout.ts';
import * as Op from '../../../ir/ops/index.ts';
import { Abandoned } from '../abandoned.ts';
import type { Layout } from '../layout.ts';
import { Pointer } from '../memory.ts';
import { type Meaning, type Semantics, single } from './define.ts';
import { pointerFrom } from './memory.ts';

const view: Meaning = single(({ type, operands: [source] }, { layouts }) => (args, invocation) => {
  if (type.mode === 'shared') throw new Abandoned('views workgroup memory as bytes, which the interpreter cannot do');
  const { memory, address, layout: bytes } = pointerFrom(args[0], source.type, invocation);
  const offset = Number(args[1]) - (Number(args[1]) % alignOf(type.element));
  const available = bytes.count - offset;
  const size = args.length > 2 ? Number(args[2]) : available;
  const whole = layouts.explicit(type.element);
  const layout = args.length > 2 || !bytes.type.isRuntimeArray ? endingAt(whole, size) : whole;
  const isOpen = layout.parts.at(-1)?.type.isRuntimeArray;
  const fits = size <= available && (isOpen ? layout.parts.at(-1)?.count !== 0 : layout.size <= size);
  return new Pointer(memory, fits ? address + offset : Number.NaN, layout).asData;
});

/** Gives a struct's run-time array, if it has one, the elements that lie within `size` bytes. */
function endingAt(struct: Layout, size: number): Layout {
  const array = struct.parts[struct.count - 1];
  if (!array.type.isRuntimeArray) return struct;
  const count = Math.max(Math.floor((size - struct.offsets[struct.count - 1]) / array.stride), 0);
  return { ...struct, parts: struct.parts.with(-1, { ...array, count, isBounded: true }) };
}

const cast: Meaning = single(({ type, operands: [source] }, { layouts }) => (args, invocation) => {
  const { memory, address, layout } = pointerFrom(args[0], source.type, invocation);
  return new Pointer(memory, address, type.element.isRuntimeArray ? layout : layouts.explicit(type.element)).asData;
});

export const BUFFER_VIEWS: Semantics = [
  [Op.BufferView, view],
  [Op.BufferCast, cast],
];
