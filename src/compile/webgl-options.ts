/** What a caller says of the text around a WebGL shader. */
import type { ReadOptions } from '../formats/codec.ts';
import { BurnishError } from '../ir/error.ts';
import { known } from './names.ts';

export interface WebGlOptions {
  /** Of WebGL's GLSL. The default is in the file's name, or else in the text. */
  readonly stage?: 'vert' | 'frag';
  /** Macros of WebGL's GLSL, by name. */
  readonly defines?: Readonly<Record<string, string | number>>;
  /** Macros that the engine will not define. */
  readonly undefines?: readonly string[];
  /** The text that the engine puts first, or `three` for that of three.js's `ShaderMaterial`. The output leaves it out. */
  readonly prelude?: string;
}

export const WEBGL_OPTION_TYPES: Record<keyof WebGlOptions, string> = {
  stage: 'string',
  defines: 'object',
  undefines: 'object',
  prelude: 'string',
};

export function webGlReadOptions({ stage, defines, undefines, prelude }: WebGlOptions): ReadOptions {
  if (stage !== undefined) known('stage of WebGL', stage, ['vert', 'frag']);
  if (undefines !== undefined && !Array.isArray(undefines))
    throw new BurnishError("option 'undefines' must be a list of names");
  for (const name of undefines ?? []) checkMacro([name, '']);
  const macros = Object.entries(defines ?? {}).filter(([name]) => !undefines?.includes(name));
  return { stage, defines: defines && Object.fromEntries(macros.map(checkMacro)), undefines, prelude };
}

export function checkMacro([name, value]: [string, string | number]): [string, string] {
  if (!/^[a-z_]\w*(\([\w, ]*\))?$/i.test(name)) throw new BurnishError(`'${name}' cannot be the name of a macro`);
  if (/[\r\n\0]|\\$/.test(String(value))) throw new BurnishError(`the value of the macro ${name} must be one line`);
  return [name, String(value)];
}
