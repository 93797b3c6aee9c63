/** A browser refuses to draw with a fragment shader that names no colour, even if the store that it had never ran. */
import { Builder } from '../../ir/builder.ts';
import type { Module } from '../../ir/module.ts';

export function keepColourWritten(module: Module): boolean {
  const colour = module.variables().find(({ name }) => name === 'gl_FragColor' || name === 'gl_FragData');
  if (colour === undefined || colour.hasUses()) return false;
  const builder = new Builder(module).atStart(module.entryPoints[0].func.body);
  const place = builder.access(colour, colour.type.element.kind === 'array' ? [module.constants.i32(0)] : []);
  builder.store(place, module.constants.zero(place.type.element));
  return true;
}
