/**
 * Clamps the float outputs at `locations` to [0, 1] as they are handed on, so a shader that reads
 * one back still sees what it wrote. With no locations, every output of a fragment shader is a colour.
 */
import { modulePass } from '../../passes/pass.ts';
import { eachStage, VERTEX_STAGES } from './stage.ts';

export const clampColorOutputs = modulePass(
  {
    name: 'clamp-color-outputs',
    summary:
      "Clamps the float outputs at some locations, or else all of a fragment shader's, to the range from 0 to 1.",
    defaults: { locations: [] as readonly number[] },
  },
  ({ module }, { locations }) =>
    eachStage(module, locations.length === 0 ? ['Fragment'] : ['Fragment', ...VERTEX_STAGES], (stage) => {
      const colours = stage
        .located('out')
        .filter(({ location }) => locations.length === 0 || locations.includes(location))
        .filter((port) => port.type.scalar.kind === 'float' && stage.uses(port));
      const exits = stage.exits();
      for (const exit of exits) {
        for (const colour of colours) {
          const pointer = stage.replacing(exit).pointer(colour);
          stage.store(
            pointer,
            stage.widened(stage.load(pointer), (value) => stage.clamp(value, 0, 1)),
          );
        }
      }
      return colours.length > 0 && exits.length > 0;
    }),
);
