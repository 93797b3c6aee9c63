/** What the attributes of a param, a result or a member say of it as an input or output. */
import type { BuiltIn, DecorationKind } from '../../../ir/decorations.ts';
import { fail } from '../../source/fault.ts';
import { BUILTIN_VALUES, DEPTH_MODES } from '../interface.ts';
import type { Context } from './context.ts';
import { findAttribute } from './parse-attributes.ts';
import type { Attribute, Declaration } from './syntax.ts';
import { F32, type Type, U32 } from './types.ts';

export const IO_ATTRIBUTES = ['builtin', 'location', 'interpolate', 'invariant', 'blend_src'];

/** Built-in values that SPIR-V lacks, each with the one of three lanes that it counts through. */
export const LINEAR_INDICES: ReadonlyMap<string, BuiltIn> = new Map([
  ['global_invocation_index', 'GlobalInvocationId'],
  ['workgroup_index', 'WorkgroupId'],
]);

const INTERPOLATIONS = /^((perspective|linear)( center| centroid| sample)?|flat( first| either)?)$/;
const MAX_CLIP_DISTANCES = 8;

export interface Slot {
  readonly at: number;
  readonly name: string;
  readonly type: Type;
  readonly builtin: string | undefined;
  readonly depthMode: DecorationKind | undefined;
  readonly location: number | undefined;
  readonly blendSource: number | undefined;
  readonly interpolation: readonly string[];
  readonly isInvariant: boolean;
}

/** Checks what holds in any stage. Undefined if it has neither `@builtin` nor `@location`. */
export function slotOf(cx: Context, { at, name, attributes }: Declaration, type: Type): Slot | undefined {
  if (attributes.length === 0) return undefined;
  const [builtin, location, interpolate, invariant, blend] = IO_ATTRIBUTES.map((kind) =>
    findAttribute(attributes, kind),
  );
  if (builtin !== undefined && location !== undefined) fail(at, '@builtin and @location exclude each other');
  if (invariant !== undefined && builtin?.words[0] !== 'position') fail(invariant.at, '@invariant is for the position');
  for (const extra of [interpolate, blend]) if (extra && !location) fail(extra.at, `@${extra.name} needs @location`);
  if (builtin !== undefined) checkBuiltin(cx, builtin, type);
  else if (location === undefined) return undefined;
  else if (!type.isScalarOrVector || type.class === 'b') fail(at, `@location does not apply to ${type}`);

  const interpolation = interpolate?.words ?? [];
  if (interpolate !== undefined && !INTERPOLATIONS.test(interpolation.join(' ')))
    fail(interpolate.at, `there is no interpolation '${interpolation.join(', ')}'`);
  if (interpolate !== undefined && type.class !== 'f' && interpolation[0] !== 'flat')
    fail(interpolate.at, 'integers need @interpolate(flat)');
  if (blend !== undefined) cx.needExtension('dual_source_blending', blend.at, '@blend_src');
  return {
    at,
    name,
    type,
    builtin: builtin?.words[0],
    depthMode: DEPTH_MODES.get(builtin?.words[1] ?? ''),
    location: location && numberOf(cx, location),
    blendSource: blend && numberOf(cx, blend, 1),
    interpolation,
    isInvariant: invariant !== undefined,
  };
}

/** The argument of an attribute that numbers something. */
export function numberOf(cx: Context, { name, args: [argument] }: Attribute, most = 2 ** 32 - 1): number {
  const number = cx.evaluateInteger(argument);
  return number >= 0 && number <= most ? number : fail(argument.at, `@${name} takes a number from 0 to ${most}`);
}

function checkBuiltin(cx: Context, { at, words: [name, mode] }: Attribute, type: Type): void {
  const known = BUILTIN_VALUES.find((value) => value.name === name);
  if (known === undefined && !LINEAR_INDICES.has(name)) fail(at, `there is no built-in value '${name}'`);
  if (known?.extension !== undefined) cx.needExtension(known.extension, at, name);
  if (mode !== undefined && !(name === 'frag_depth' && DEPTH_MODES.has(mode))) fail(at, `${name} cannot be '${mode}'`);
  const wanted = known?.type ?? U32.name;
  const isClipArray = type.kind === 'array' && type.element === F32 && type.ir.count <= MAX_CLIP_DISTANCES;
  const isRight = name === 'clip_distances' ? isClipArray && type.isConstructible : type.name === wanted;
  if (!isRight || type.kind === 'struct') fail(at, `${name} has the type ${wanted}`);
}

/** What holds of a struct's members, whether an entry point uses it or not. */
export function checkMemberSlots(slots: readonly Slot[]): void {
  const located = slots.filter(({ location }) => location !== undefined);
  const taken = new Set<string>();
  for (const { at, location, blendSource } of located) {
    if (taken.has(`${location} ${blendSource}`)) fail(at, `two members have @location(${location})`);
    taken.add(`${location} ${blendSource}`);
  }
  const first = located.find(({ blendSource }) => blendSource !== undefined);
  if (first === undefined) return;
  const isSource = (slot: Slot): boolean => slot.location === 0 && slot.blendSource !== undefined;
  if (located.length !== 2 || !located.every((slot) => isSource(slot) && slot.type === first.type))
    fail(first.at, 'dual-source blending takes two outputs of one type, both at @location(0) with @blend_src');
}
