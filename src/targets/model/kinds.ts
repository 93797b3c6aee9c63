/** Sorts instructions into the kinds of work that a GPU prices. */

import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { Effect, type OpInfo } from '../../ir/ops/op.ts';
import type { ShaderStage } from '../../ir/stages.ts';
import type { Mode } from '../../ir/types.ts';

const NARROWER_KINDS = {
  alu: ['float', 'integer', 'compare', 'logic', 'conversion', 'lanes'],
  float: ['special', 'saturate'],
  compare: ['float_compare'],
  read: ['constant_read', 'buffer_read', 'shared_read', 'atomic', 'texture', 'query'],
  buffer_read: ['ubo_read'],
  write: ['shared_write'],
  texture: ['cube_texture'],
  descriptor: ['buffer_descriptor'],
} as const;

const OTHER_KINDS = [
  ...(['output', 'attribute', 'varying', 'flat_varying', 'system_value', 'barrier', 'kill'] as const),
  ...(['start', 'end', 'if', 'else', 'end_if', 'loop', 'repeat', 'jump', 'jump_if'] as const),
];

type WideKind = keyof typeof NARROWER_KINDS;
export type Kind = WideKind | (typeof NARROWER_KINDS)[WideKind][number] | (typeof OTHER_KINDS)[number];

/** Each kind with the wider one whose recipe serves where it has none of its own. */
export const KINDS: Readonly<Record<string, Kind | undefined>> = Object.fromEntries([
  ...[...OTHER_KINDS, ...Object.keys(NARROWER_KINDS)].map((kind) => [kind, undefined]),
  ...Object.entries(NARROWER_KINDS).flatMap(([wide, kinds]) => kinds.map((kind) => [kind, wide])),
]);

export function isKind(name: string): name is Kind {
  return Object.hasOwn(KINDS, name);
}

export function isArithmetic(kind: Kind): boolean {
  const wider = KINDS[kind];
  return kind === 'alu' || (wider !== undefined && isArithmetic(wider));
}

const OWN_KINDS = new Map<OpInfo, Kind>([
  ...rows('system_value', Op.LoadSystemValue, Op.LoadCurrentSystemValue, Op.Barycentric),
  ...rows('varying', Op.LoadInterpolatedInput),
  ...rows('constant_read', Op.LoadTable, Op.UboAddress, Op.SsboAddress, Op.SsboSize),
  ...rows('constant_read', Op.HeapBufferAddress, Op.HeapBufferSize),
  ...rows('query', Op.ImageSize, Op.ImageSizeLod, Op.ImageLevels, Op.ImageSamples, Op.QueryLod),
  ...rows('read', Op.LoadFramebuffer),
  ...rows('write', Op.ImageWrite),
  ...rows('barrier', Op.ControlBarrier, Op.MemoryBarrier),
]);

function rows(kind: Kind, ...ops: OpInfo[]): [OpInfo, Kind][] {
  return ops.map((op) => [op, kind]);
}

export function kindOf(inst: Instruction, stage: ShaderStage): Kind {
  const { op, operands } = inst;
  const own = OWN_KINDS.get(op);
  if (own !== undefined) return own;
  if (op === Op.LoadInput) return stage === 'Fragment' ? 'flat_varying' : 'attribute';
  if (Op.slotAccess(op) !== undefined) return op.has(Effect.Writes) ? 'output' : 'shared_read';
  if (Op.fixedImageOperands(op) !== undefined)
    return operands[0].type.image?.dim === 'Cube' && op !== Op.ImageRead ? 'cube_texture' : 'texture';
  const access = Op.explicitAccess(op);
  if (access !== undefined) return access.atomic ? 'atomic' : accessKind(inst, access.addressing.mode);
  if (op === Op.Load || op === Op.Store) return accessKind(inst, operands[0].type.mode);
  if (op.has(Effect.Kills) && !op.isOpaque) return 'kill';
  if (op.has(Effect.Writes)) return inst.type.kind === 'void' ? 'write' : 'atomic';
  if (op.has(Effect.Convergent)) return 'lanes';
  return arithmeticKind(inst);
}

function accessKind({ op, operands }: Instruction, mode: Mode): Kind {
  if (op.has(Effect.Writes)) return mode === 'shared' ? 'shared_write' : 'write';
  if (mode === 'handle') return 'descriptor';
  if (mode === 'shared') return 'shared_read';
  if (mode === 'ssbo' || mode === 'global') return 'buffer_read';
  if (mode !== 'ubo' && mode !== 'push' && mode !== 'uniform') return 'read';
  return operands.every((operand) => operand.op.isConstant) ? 'constant_read' : 'ubo_read';
}

function arithmeticKind({ op, type, operands }: Instruction): Kind {
  const from = operands[0]?.type.scalar.kind;
  const to = type.scalar.kind;
  if (to === 'bool') return from === 'bool' ? 'logic' : from === 'float' ? 'float_compare' : 'compare';
  if (op === Op.Select) return 'integer';
  if (from !== to || op === Op.F2F) return 'conversion';
  if (to !== 'float') return 'integer';
  return op.expensive ? 'special' : 'float';
}
