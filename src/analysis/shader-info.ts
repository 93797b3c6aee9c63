/** What a driver wants to know of a shader, computed afresh from the code that an entry point reaches. */

import { type Decorated, hasDecoration } from '../ir/decorations.ts';
import { partsOf } from '../ir/extent.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { EntryPoint, Module } from '../ir/module.ts';
import * as Op from '../ir/ops/index.ts';
import { allOps, Effect, type OpInfo } from '../ir/ops/op.ts';
import { variableOf } from '../ir/pointers.ts';
import type { ShaderStage } from '../ir/stages.ts';
import type { Type } from '../ir/types.ts';
import { calleesFirst, walk } from '../ir/walk.ts';
import { isSharedBlock, spaceOf } from './alias.ts';
import { alignTo, sizeOf } from './byte-sizes.ts';
import { isLowered, startedFunctionsOf } from './driver-state.ts';
import {
  type Extent,
  type GeometryInfo,
  geometryOf,
  type NodeModes,
  nodeModesOf,
  workgroupSizeOf,
} from './execution-modes.ts';
import { addLoweredSlots, addSlots, noSlots, type Slots } from './interface-slots.ts';

export interface ShaderInfo {
  readonly stage: ShaderStage;
  /** The widths in use, or-ed together: `16 | 32`. */
  floatWidths: number;
  intWidths: number;

  /** The built-ins among them are the system values. */
  readonly inputsRead: Slots;
  readonly outputsWritten: Slots;
  readonly outputsRead: Slots;

  /** Descriptors in the variables that the code uses. An unbounded array counts as one, and is bindless. */
  ubos: number;
  ssbos: number;
  textures: number;
  images: number;
  usesBindless: boolean;
  /** To buffers or images. */
  writesMemory: boolean;

  usesDiscard: boolean;
  usesDemote: boolean;
  usesDerivatives: boolean;
  readsFramebuffer: boolean;

  readonly workgroupSize: Extent | undefined;
  sharedBytes: number;
  /** The outputs that transform feedback captures, a block's members each on their own. */
  readonly streamOutputs: number;
  readonly geometry: GeometryInfo | undefined;

  readonly node: NodeModes;
  readsNodePayload: boolean;
  enqueuesNodePayloads: boolean;
}

type Note = (info: ShaderInfo, inst: Instruction) => void;
type Switch = { [Key in keyof ShaderInfo]: ShaderInfo[Key] extends boolean ? Key : never }[keyof ShaderInfo];

function sets(fact: Switch): Note {
  return (info) => {
    info[fact] = true;
  };
}

const FRAMEBUFFER_READS = /^Op(Color|Depth|Stencil)AttachmentReadEXT$/;
const IMPLICIT_LEVELS = /ImplicitLod$/;
const STORES = /Store|Write|Atomic(?!Load)/;

function noteOpaque(info: ShaderInfo, { opaque: { name }, operands }: Instruction): void {
  info.readsFramebuffer ||= FRAMEBUFFER_READS.test(name);
  info.usesDerivatives ||= IMPLICIT_LEVELS.test(name);
  info.enqueuesNodePayloads ||= name === 'OpEnqueueNodePayloadsAMDX';
  info.writesMemory ||= STORES.test(name) && operands.some(({ type }) => type.kind === 'image');
}

/** Goes by the image's type, which outlives any lowering of where its handle comes from. */
function noteImageRead(info: ShaderInfo, { operands: [image] }: Instruction): void {
  info.readsFramebuffer ||= image.type.image?.dim === 'SubpassData';
}

function loweredNote(op: OpInfo): [OpInfo, Note][] {
  if (Op.slotAccess(op) !== undefined) return [[op, noteSlots]];
  const access = Op.explicitAccess(op);
  const writes = op.has(Effect.Writes) && access !== undefined && access.atomic !== Op.AtomicLoad;
  return writes && spaceOf(access.addressing.mode) === 'ssbo' ? [[op, sets('writesMemory')]] : [];
}

function noteSlots(info: ShaderInfo, access: Instruction): void {
  const { op } = access;
  const outputs = op.has(Effect.Writes) ? info.outputsWritten : info.outputsRead;
  addLoweredSlots(Op.slotAccess(op)?.mode === 'in' ? info.inputsRead : outputs, access);
}

/** What an op shows by itself. An op that a lowering puts in place of a pointer's use needs a row here. */
const NOTES = new Map<OpInfo, Note>([
  ...[Op.Discard, Op.DiscardIf, Op.Terminate, Op.TerminateIf].map((op) => [op, sets('usesDiscard')] as const),
  ...[Op.Demote, Op.DemoteIf].map((op) => [op, sets('usesDemote')] as const),
  ...[Op.Opaque, Op.OpaqueRead, Op.OpaquePure].map((op) => [op, noteOpaque] as const),
  [Op.ImageWrite, sets('writesMemory')],
  [Op.ImageRead, noteImageRead],
  [Op.LoadFramebuffer, sets('readsFramebuffer')],
  [Op.BindlessDescriptor, sets('usesBindless')],
  ...allOps().flatMap(loweredNote),
]);

export function gatherInfo(module: Module, entry: EntryPoint): ShaderInfo {
  const info = declaredInfo(module, entry);
  // A lowered variable keeps its place whichever code still reaches it.
  const variables = new Set(module.variables().filter(isLowered));
  for (const func of calleesFirst(startedFunctionsOf(module, entry))) {
    walk(func.body, (inst) => {
      NOTES.get(inst.op)?.(info, inst);
      info.usesDerivatives ||= needsNeighbours(inst.op);
      noteWidth(info, inst.type);
      for (const [index, operand] of inst.operands.entries()) {
        if (operand.type.kind === 'pointer') notePointer(info, inst, index, variables);
        else if (inst.op !== Op.Access) noteWidth(info, operand.type);
      }
    });
  }
  for (const variable of variables) noteVariable(info, variable);
  return info;
}

function declaredInfo(module: Module, entry: EntryPoint): ShaderInfo {
  return {
    stage: entry.stage,
    floatWidths: 0,
    intWidths: 0,
    inputsRead: noSlots(),
    outputsWritten: noSlots(),
    outputsRead: noSlots(),
    ubos: 0,
    ssbos: 0,
    textures: 0,
    images: 0,
    usesBindless: false,
    writesMemory: false,
    usesDiscard: false,
    usesDemote: false,
    usesDerivatives: false,
    readsFramebuffer: false,
    workgroupSize: workgroupSizeOf(module, entry),
    sharedBytes: 0,
    streamOutputs: hasDecoration(entry, 'Xfb') ? entry.interface.flatMap(capturedParts).length : 0,
    geometry: geometryOf(entry),
    node: nodeModesOf(entry),
    readsNodePayload: false,
    enqueuesNodePayloads: false,
  };
}

function capturedParts(variable: Instruction): Decorated[] {
  if (variable.type.mode !== 'out' || variable.isRemoved) return [];
  return [variable, ...variable.type.element.members].filter((part) => hasDecoration(part, 'Offset'));
}

/** Derivatives, implicit levels and interpolation. A gather is convergent only for an extension's sake. */
function needsNeighbours(op: OpInfo): boolean {
  return op.has(Effect.Convergent) && !op.has(Effect.SeesLanes | Effect.Fence) && op !== Op.Gather;
}

function noteWidth(info: ShaderInfo, { scalar }: Type): void {
  if (scalar.kind === 'float') info.floatWidths |= scalar.width;
  else if (scalar.kind === 'int') info.intWidths |= scalar.width;
}

function notePointer(info: ShaderInfo, user: Instruction, index: number, variables: Set<Instruction>): void {
  const pointer = user.operands[index];
  const variable = variableOf(pointer);
  if (variable !== undefined) variables.add(variable);
  if (user.op === Op.Access) return;
  const { op } = user;
  const isMove = op === Op.Store || op === Op.Copy;
  const writes = isMove ? index === 0 : op.has(Effect.Writes) && op !== Op.AtomicLoad;
  const reads = !(isMove && writes);
  const { mode } = pointer.type;
  info.writesMemory ||= writes && (mode === 'ssbo' || mode === 'global' || mode === 'texel');
  if (variable === undefined) return;
  if (mode === 'in') addSlots(info.inputsRead, variable, pointer, info.stage);
  if (mode === 'out' && writes) addSlots(info.outputsWritten, variable, pointer, info.stage);
  if (mode === 'out' && reads) addSlots(info.outputsRead, variable, pointer, info.stage);
}

function noteVariable(info: ShaderInfo, variable: Instruction): void {
  const { mode, element } = variable.type;
  // Outgoing payloads are allocated, so a variable of this mode is the incoming one.
  if (mode === 'NodePayloadAMDX') info.readsNodePayload = true;
  if (mode === 'shared') info.sharedBytes = withShared(info.sharedBytes, variable);
  if (mode !== 'ubo' && mode !== 'ssbo' && mode !== 'handle') return;
  const isArray = element.kind === 'array';
  const count = isArray ? Math.max(partsOf(element), 1) : 1;
  const { image } = isArray ? element.element : element;
  info.usesBindless ||= element.isRuntimeArray;
  if (mode === 'ubo') info.ubos += count;
  else if (mode === 'ssbo') info.ssbos += count;
  else if (image?.sampled === 2) info.images += count;
  else if (image !== undefined) info.textures += count;
}

/** Blocks with an explicit layout all start at 0. Other variables follow one another. */
function withShared(bytes: number, variable: Instruction): number {
  const { element } = variable.type;
  return isSharedBlock(variable) ? Math.max(bytes, sizeOf(element)) : alignTo(bytes, element) + sizeOf(element);
}
