/**
 * Turns a WebGL shader into one that SPIR-V for Vulkan can hold. docs/webgl.md says where everything goes.
 *
 *     %tint = var handle f32x4       %uniforms = var ubo Uniforms @DescriptorSet(1) @Binding(0)
 *     %uv = var in f32x2             %uv = var in f32x2 @Location(0)
 *
 * It runs before the optimizer, so the places depend on what the source declares, and not on what is used.
 */
import type { Decoration } from '../../ir/decorations.ts';
import { ESSL_DIALECT, PLAIN_DIALECT } from '../../ir/dialect.ts';
import { isEsslDecoration } from '../../ir/essl.ts';
import { featuresOfVersion } from '../../ir/features.ts';
import type { Module } from '../../ir/module.ts';
import { arrayOf, member, pointerTo, structOf, type Type } from '../../ir/types.ts';
import { removeUnreachableFunctions } from '../../passes/module/call-graph.ts';
import { modulePass, type Pass, type PassContext } from '../../passes/pass.ts';
import { clampIndices } from '../wgsl/bounds.ts';
import { Retyper } from '../wgsl/layouts.ts';
import { inlinePointerArguments } from '../wgsl/pointer-arguments.ts';
import { declareCapabilities } from '../wgsl/requirements.ts';
import { zeroStrayFetches } from './fetches.ts';
import { Placement } from './placement.ts';
import { lowerStageInterface } from './stage-interface.ts';
import { lowerUniforms } from './uniforms.ts';

export const lowerEssl = modulePass(
  { name: 'lower-essl', summary: "Gives a WebGL shader's uniforms a block, and its interface locations and bindings." },
  (context) => {
    const { module } = context;
    if (!lowerInterface(context, new Placement())) return false;
    zeroStrayFetches(module);
    clampIndices(module);
    declareCapabilities(module);
    return true;
  },
);

/** Only what it takes to run the shader. Those that share a placement have the same names in the same places. */
export function placingInterface(placement: Placement): Pass {
  return modulePass(lowerEssl, (context) => lowerInterface(context, placement));
}

function lowerInterface(context: PassContext, placement: Placement): boolean {
  const { module } = context;
  if (module.dialect !== ESSL_DIALECT) return false;
  inlinePointerArguments(context);
  removeUnreachableFunctions(module);
  lowerUniforms(module, placement);
  lowerStageInterface(module, placement);
  dropEsslDecorations(module);
  module.dialect = PLAIN_DIALECT;
  module.features = featuresOfVersion(module.version);
  return true;
}

function dropEsslDecorations(module: Module): void {
  const plain = (all: readonly Decoration[]): Decoration[] => all.filter(({ kind }) => !isEsslDecoration(kind));
  for (const holder of [...module.variables(), ...module.entryPoints]) holder.decorations = plain(holder.decorations);
  const structs = new Map<Type, Type>();
  const remake = (type: Type): Type => {
    if (type.kind === 'pointer') return pointerTo(type.mode, remake(type.element));
    if (type.kind === 'array') return arrayOf(remake(type.element), type.count, type.stride);
    if (type.kind === 'struct' && !structs.has(type)) {
      const members = type.members.map((field) => member(remake(field.type), field.name, plain(field.decorations)));
      structs.set(type, structOf(members, type.name, type.decorations));
    }
    return structs.get(type) ?? type;
  };
  new Retyper(module, remake).run();
}
