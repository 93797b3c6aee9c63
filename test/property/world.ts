/** The module that a random program starts from: its stage, its types, and the memory that it can reach. */
import { Feature } from '../../src/ir/features.ts';
import type { Instruction } from '../../src/ir/instruction.ts';
import type { Module } from '../../src/ir/module.ts';
import * as Op from '../../src/ir/ops/index.ts';
import type { OpInfo } from '../../src/ir/ops/op.ts';
import { BOOL, F16, F32, F64, I8, I16, I32, I64, type Type } from '../../src/ir/types.ts';
import { type Host, irDeclarations, type Stage, webglDeclarations } from './declarations.ts';
import type { Dice } from './dice.ts';

export interface World {
  readonly module: Module;
  readonly stage: Stage;
  readonly host: Host;
  readonly globals: Readonly<Record<string, Instruction>>;
  /** The common ones appear several times. */
  readonly scalars: readonly Type[];
  /** Matrices, arrays and structs that have no layout. */
  readonly composites: readonly Type[];
  /** The ops that the program must do without. */
  readonly lacks: readonly OpInfo[];
}

const WIDTHS = [
  ['Int8', I8],
  ['Int16', I16],
  ['Int64', I64],
  ['Float16', F16],
  ['Float64', F64],
] as const;

const STAGES: Record<Host, readonly Stage[]> = {
  vulkan: ['single', 'single', 'single', 'single', 'workgroup', 'fragment', 'fragment', 'vertex'],
  translators: ['single'],
  webgpu: ['single', 'single', 'workgroup', 'fragment', 'vertex'],
  driver: ['single', 'single', 'single', 'workgroup'],
  webgl: ['fragment', 'fragment', 'vertex'],
};

const HIGH_HALVES = [Op.UMulHigh, Op.SMulHigh];
const LACKS: Record<Host, readonly OpInfo[]> = {
  vulkan: [],
  translators: HIGH_HALVES,
  webgpu: [],
  driver: [
    ...[Op.FDiv, Op.Sqrt, Op.Rsqrt, Op.Log, Op.Log2, Op.Exp, Op.Exp2, Op.Pow, Op.Sin, Op.Cos, Op.Length, Op.Distance],
    ...[Op.MatScale, Op.MatMul, Op.OuterProduct],
  ],
  webgl: [
    ...HIGH_HALVES,
    ...[Op.BitCount, Op.BitReverse, Op.FindLsb, Op.UFindMsb, Op.SFindMsb, Op.SMod],
    ...[Op.UBitfieldExtract, Op.SBitfieldExtract, Op.BitfieldInsert],
    ...[Op.Fma, Op.NMin, Op.NMax, Op.FNe, Op.FEqU, Op.FLtU, Op.FLeU],
  ],
};

export function randomWorld(dice: Dice, host: Host): World {
  const stage = dice.pick(STAGES[host]);
  const widths = WIDTHS.filter(
    ([, type]) => (host === 'vulkan' || (host === 'webgpu' && type === F16)) && dice.chance(0.12),
  );
  const capabilities = widths.map(([capability]) => capability);
  const module = host === 'webgl' ? webglDeclarations(dice, stage) : irDeclarations(dice, stage, host, capabilities);
  const { shapes, ...globals } = Object.fromEntries(module.globals.instructions().map((inst) => [inst.name, inst]));
  shapes.remove();
  if (host === 'translators')
    module.features &= ~(Feature.CompositeSelects | Feature.LogicalCopies | Feature.VectorLogic);
  return {
    module,
    stage,
    host,
    globals,
    scalars: [
      I32,
      I32,
      I32,
      I32,
      BOOL,
      ...(dice.chance(0.7) ? [F32, F32, F32] : []),
      ...widths.map(([, type]) => type),
    ],
    composites: shapes.type.element.members.map((field: { type: Type }) => field.type),
    lacks: LACKS[host],
  };
}
