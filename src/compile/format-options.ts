/** The options that have a meaning for some formats only, for those who give one set to shaders of several. */
import { type Format, formatOf, type Shader } from '../formats/detect.ts';
import type { OptimizeOptions } from './options.ts';

type Suits = (from: Format, to: Format) => boolean;

const SUITS: { readonly [Name in keyof OptimizeOptions]: Suits } = {
  minify: (_, to) => to === 'wgsl' || to === 'glsl',
  mangleInterface: (_, to) => to === 'wgsl' || to === 'glsl',
  stripDebug: (_, to) => to === 'spirv',
  canonicalizeIds: (_, to) => to === 'spirv',
  stripNonSemantic: (from) => from === 'spirv',
  specialize: (from) => from !== 'glsl',
  specDefaults: (from) => from === 'spirv',
  freezeSpecConstants: (from) => from === 'spirv',
  overrides: (from) => from === 'wgsl',
  entry: (from) => from === 'wgsl',
  targetEnv: (from, to) => from !== to || (from !== 'wgsl' && from !== 'glsl'),
};

const LIMITED = Object.keys(SUITS) as (keyof OptimizeOptions)[];

/** `options` without those that mean nothing for this shader and its output. */
export function optionsSuiting(input: Shader, options: OptimizeOptions): OptimizeOptions {
  const from = formatOf(input, options.file, options.stage !== undefined);
  const to = options.target === undefined ? (options.to ?? from) : 'ir';
  const unsuited = LIMITED.filter((name) => options[name] !== undefined && !SUITS[name]?.(from, to));
  if (unsuited.length === 0) return options;
  return { ...options, ...Object.fromEntries(unsuited.map((name) => [name, undefined])) };
}
