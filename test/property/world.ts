/** The module that a random program starts from: its stage, its types, and the memory that it can reach. */
import { parseModule } from '../../src/formats/text/index.ts';
import { Feature } from '../../src/ir/features.ts';
import type { Instruction } from '../../src/ir/instruction.ts';
import type { Module } from '../../src/ir/module.ts';
import { BOOL, F16, F32, F64, I8, I16, I32, I64, type Type } from '../../src/ir/types.ts';
import type { Dice } from './dice.ts';

/**
 * A `single` invocation may write any buffer. Those of a `workgroup` or a `fragment` quad run side
 * by side, so to stay free of races they write only their own results.
 */
export type Stage = 'single' | 'workgroup' | 'fragment';

export const WORKGROUP_SIZE = 4;
/** How many integers, and how many floats, an invocation can report. */
export const RESULT_SLOTS = 8;

export interface World {
  readonly module: Module;
  readonly stage: Stage;
  readonly plain: boolean;
  readonly globals: Readonly<Record<string, Instruction>>;
  /** The common ones appear several times. */
  readonly scalars: readonly Type[];
  /** Matrices, arrays and structs that have no layout. */
  readonly composites: readonly Type[];
}

const WIDTHS = [
  ['Int8', I8],
  ['Int16', I16],
  ['Int64', I64],
  ['Float16', F16],
  ['Float64', F64],
] as const;

const ENTRIES: Record<Stage, string> = {
  single: `
    %results = var ssbo AllResults @DescriptorSet(0) @Binding(4) @Restrict
    entry GLCompute "main" main @LocalSize(1, 1, 1)`,
  workgroup: `
    %results = var ssbo AllResults @DescriptorSet(0) @Binding(4) @Restrict
    %lane = var in i32 @BuiltIn(LocalInvocationIndex)
    %exchange = var shared array<i32, ${WORKGROUP_SIZE}>
    entry GLCompute "main" main @LocalSize(${WORKGROUP_SIZE}, 1, 1)`,
  fragment: `
    %ints = var out array<i32, ${RESULT_SLOTS}> @Location(0)
    %floats = var out array<f32, ${RESULT_SLOTS}> @Location(${RESULT_SLOTS})
    %color = var out f32x4 @Location(${2 * RESULT_SLOTS})
    %varying = var in f32x4 @Location(0)
    %flat = var in s32x2 @Location(1) @Flat
    entry Fragment "main" main @OriginUpperLeft`,
};

/** A `plain` one keeps to what translators take: one invocation, 32-bit numbers, simple layouts, and no shared binding. */
export function randomWorld(dice: Dice, plain: boolean): World {
  const stage = plain
    ? 'single'
    : dice.pick<Stage>(['single', 'single', 'single', 'single', 'workgroup', 'fragment', 'fragment']);
  const version = dice.pick(['1.3', '1.4', '1.5', '1.6']);
  const widths = WIDTHS.filter(() => !plain && dice.chance(0.12));
  const capabilities = ['Shader', ...widths.map(([capability]) => capability)];
  if (stage === 'fragment' && version === '1.6') capabilities.push('DemoteToHelperInvocation');
  if (stage === 'workgroup')
    capabilities.push(...['', 'Vote', 'Ballot', 'Arithmetic'].map((kind) => `GroupNonUniform${kind}`));
  const access = stage === 'single' ? '' : '@NonWritable';
  const module = parseModule(`burnish-ir 1
    version ${version}
    capability ${capabilities}
    struct Pair { n: s32, v: f32x2 }
    struct Nest { flag: bool, pairs: array<Pair, 2>, lanes: i32x3 }
    struct Shapes { mat<f32x2, 2>, mat<f32x3, 2>, array<i32, 4>, array<f32, 3>, array<array<i32, 2>, 2>, Pair, Nest }
    struct LaidPair { n: s32 @Offset(0), v: f32x2 @Offset(8) }
    struct Data @Block {
      words: array<i32, 4, stride 4> @Offset(0),
      lanes: s32x4 @Offset(16),
      floats: f32x4 @Offset(32),
      pairs: array<LaidPair, 2, stride 16> @Offset(48),
      matrix: mat<f32x2, 2> @Offset(80) @${plain ? 'ColMajor' : dice.pick(['ColMajor', 'RowMajor'])} @MatrixStride(8),
    }
    struct View @Block { first: i32x2 @Offset(0), rest: array<s32, 6, stride 4> @Offset(8) }
    struct Uniforms @Block { ints: i32x4 @Offset(0), floats: f32x4 @Offset(16)${plain ? '' : ', pair: LaidPair @Offset(32)'} }
    struct Results {
      ints: array<i32, ${RESULT_SLOTS}, stride 4> @Offset(0),
      floats: array<f32, ${RESULT_SLOTS}, stride 4> @Offset(${4 * RESULT_SLOTS}),
    }
    struct AllResults @Block { array<Results, ${WORKGROUP_SIZE}, stride ${8 * RESULT_SLOTS}> @Offset(0) }
    %shapes = var private Shapes
    %data = var ssbo Data @DescriptorSet(0) @Binding(0) @Aliased ${access}
    %alias = var ssbo ${dice.pick(['Data', 'View'])} @DescriptorSet(0) @Binding(${plain ? 3 : 0}) @Aliased ${access}
    %apart = var ssbo Data @DescriptorSet(0) @Binding(1) ${dice.pick(['', '@Restrict'])} ${access}
    %uniforms = var ubo Uniforms @DescriptorSet(0) @Binding(2)
    %count = spec_constant ${dice.below(4)} @SpecId(0)
    %enabled = spec_constant ${dice.chance(0.5)} @SpecId(1)
    ${ENTRIES[stage]}
    fn main() { return }`);
  const { shapes, ...globals } = Object.fromEntries(module.globals.instructions().map((inst) => [inst.name, inst]));
  shapes.remove();
  if (plain) module.features &= ~(Feature.CompositeSelects | Feature.LogicalCopies | Feature.VectorLogic);
  return {
    module,
    stage,
    plain,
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
  };
}
