import type { SpirvBuiltIn, SpirvDecorationKind } from './names.generated.ts';
import type { Value } from './value.ts';

/** What WGSL says beyond SPIR-V's terms. `wgsl.ts` describes each. */
export type WgslDecorationKind =
  | 'WgslOverride'
  | 'WgslNumbered'
  | 'WgslRequired'
  | 'WgslAlign'
  | 'WgslSize'
  | 'WgslAtomic'
  | 'WgslWrapper'
  | 'WgslComparison'
  | 'WgslExternal'
  | 'WgslEither'
  | 'WgslSubgroupSize'
  | 'WgslDiagnostic';

/** What GLSL ES says beyond them. `essl.ts` describes each. */
export type EsslDecorationKind =
  `Essl${'Version' | 'Extension' | 'Pragma' | 'Views' | 'NoHighp' | 'Unlimited' | 'Precision' | 'Layout' | 'Redeclared'}`;

/** What lowering tells the driver of an entry point. */
export const DRIVER_FACTS = [
  'DriverTableEntry',
  'DriverSubgroupSize',
  'DriverStackBytes',
  'DriverUsesDiscard',
  'DriverUsesDemote',
  'DriverUsesDerivatives',
  'DriverReadsFramebuffer',
  'DriverWritesMemory',
  'DriverUsesBindless',
] as const;

/** What lowering for a driver records. `analysis/driver-state.ts` reads it. */
type DriverDecorationKind =
  | (typeof DRIVER_FACTS)[number]
  | 'DriverResumes'
  | 'Lowered'
  | 'BlockIndex'
  | 'SharedOffset'
  | 'ConstantRange'
  | 'MayBeUnbound';

/** On a linked function: the positions in its signature that are signed. See `linkage.ts`. */
type LinkageDecorationKind = 'Signed';

export type DecorationKind =
  SpirvDecorationKind | LinkageDecorationKind | WgslDecorationKind | EsslDecorationKind | DriverDecorationKind;

/** SPIR-V's, and those that only drivers have. */
export type BuiltIn = SpirvBuiltIn | 'VertexIndexZeroBased' | 'UserClipPlane';

/** A number, a string, the name of an enumerant, or a constant or global. */
export type DecorationArgument = number | string | Value;

/**
 * A fact attached to a type, member, value or entry point. Kinds take SPIR-V's names (`Location`,
 * `BuiltIn`, `LocalSize`), since every input format can be put in those terms. Memory operands
 * (`Aligned`) and loop controls (`MaxIterations`) are decorations of their instruction.
 */
export interface Decoration {
  readonly kind: DecorationKind;
  readonly args: readonly DecorationArgument[];
}

export interface Decorated {
  readonly decorations: readonly Decoration[];
}

/** The empty list that every absent list shares. Never mutated. Made so that V8 gives it the shape of a list of objects. */
export const NONE = [{}].slice(1) as readonly unknown[] as readonly never[];

export function decoration(kind: DecorationKind, ...args: DecorationArgument[]): Decoration {
  return { kind, args };
}

export function builtInDecoration(name: BuiltIn): Decoration {
  return decoration('BuiltIn', name);
}

export function findDecoration(holder: Decorated, kind: DecorationKind): Decoration | undefined {
  const { decorations } = holder;
  for (let i = 0; i < decorations.length; i++) if (decorations[i].kind === kind) return decorations[i];
  return undefined;
}

export function hasDecoration(holder: Decorated, kind: DecorationKind): boolean {
  return findDecoration(holder, kind) !== undefined;
}

/** The argument of a decoration that takes one number, such as `Location` or `Offset`. */
export function decorationNumber(holder: Decorated, kind: DecorationKind): number | undefined {
  return findDecoration(holder, kind)?.args[0] as number | undefined;
}

export function builtInOf(holder: Decorated): BuiltIn | undefined {
  return findDecoration(holder, 'BuiltIn')?.args[0] as BuiltIn | undefined;
}
