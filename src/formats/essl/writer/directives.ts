/** The lines that come before all declarations. */
import { Essl, esslVersionOf } from '../../../ir/essl.ts';
import type { Module } from '../../../ir/module.ts';

/** The extensions that only add functions, with those. */
const FUNCTIONS_OF: ReadonlyMap<unknown, RegExp> = new Map([
  ['GL_OES_standard_derivatives', /^(dFd[xy]|fwidth)$/],
  ['GL_EXT_shader_texture_lod', /^texture\w+EXT$/],
]);

/** `words` are the built-ins in use. */
export function directivesOf(module: Module, words: ReadonlySet<string>): string[] {
  const lines = esslVersionOf(module) === 300 ? ['#version 300 es'] : [];
  const { decorations } = module.entryPoints[0];
  const behaviours = new Map<unknown, unknown>();
  for (const { kind, args } of decorations)
    if (kind === Essl.Extension && args[1] !== 'disable') behaviours.set(args[0], args[1]);
  for (const [name, behaviour] of behaviours) {
    const functions = FUNCTIONS_OF.get(name);
    const isIdle = name === 'all' || (functions !== undefined && ![...words].some((text) => functions.test(text)));
    if (!isIdle || behaviour === 'require') lines.push(`#extension ${name}:${behaviour}`);
  }
  for (const { kind, args } of decorations) {
    if (kind === Essl.Pragma) lines.push(`#pragma ${args[0]}`);
    else if (kind === Essl.Views) lines.push(`layout(num_views=${args[0]}) in;`);
    else if (kind === 'EarlyFragmentTests') lines.push('layout(early_fragment_tests) in;');
  }
  return lines;
}
