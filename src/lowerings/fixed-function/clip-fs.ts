/**
 * Clips in the fragment shader, for a GPU whose rasterizer does not: it starts by discarding the
 * fragment if the clip distance of any plane in the mask is negative.
 *
 * With `demote` the fragment goes on as a helper, so that its neighbours' derivatives stay defined.
 */
import * as Op from '../../ir/ops/index.ts';
import { modulePass } from '../../passes/pass.ts';
import { eachStage, enabledPlanes } from './stage.ts';

export const clipFs = modulePass(
  {
    name: 'clip-fs',
    summary: 'Discards the fragments at which the clip distance of a plane in the mask is negative.',
    defaults: { planes: 0, demote: false as boolean },
  },
  ({ module }, { planes, demote }) =>
    enabledPlanes(planes).length > 0 &&
    eachStage(module, ['Fragment'], (stage) => {
      const distances = stage.clipDistances('in', planes);
      stage.atStart(stage.entry.func.body);
      const outside = enabledPlanes(planes).map((plane) =>
        stage.apply(Op.FLt, stage.load(stage.pointer(distances, plane)), 0),
      );
      stage.emit(demote ? Op.DemoteIf : Op.DiscardIf, [stage.chain(Op.Or, outside)]);
      if (demote) stage.allowDemote();
      return true;
    }),
);
