/**
 * Records on each entry point the facts by which a driver sets up the draw, such as whether it can
 * test depth early or must load the framebuffer.
 *
 *     entry Fragment "main" main          entry Fragment "main" main @DriverUsesDiscard
 */
import { gatherInfo } from '../../analysis/shader-info.ts';
import { type DecorationKind, decoration } from '../../ir/decorations.ts';
import { modulePass } from '../../passes/pass.ts';

const FACTS = [
  ['usesDiscard', 'DriverUsesDiscard'],
  ['usesDemote', 'DriverUsesDemote'],
  ['usesDerivatives', 'DriverUsesDerivatives'],
  ['readsFramebuffer', 'DriverReadsFramebuffer'],
  ['writesMemory', 'DriverWritesMemory'],
  ['usesBindless', 'DriverUsesBindless'],
] as const;

const KINDS = new Set<DecorationKind>(FACTS.map(([, kind]) => kind));

export const recordInfo = modulePass(
  {
    name: 'gather-info',
    summary: 'Records on each entry point whether it discards, reads the framebuffer, and so on.',
  },
  ({ module }) => {
    let progress = false;
    for (const entry of module.entryPoints) {
      const info = gatherInfo(module, entry);
      const kinds = FACTS.filter(([fact]) => info[fact]).map(([, kind]) => kind);
      const recorded = entry.decorations.map(({ kind }) => kind).filter((kind) => KINDS.has(kind));
      if (recorded.join() === kinds.join()) continue;
      entry.decorations = [
        ...entry.decorations.filter(({ kind }) => !KINDS.has(kind)),
        ...kinds.map((kind) => decoration(kind)),
      ];
      progress = true;
    }
    return progress;
  },
);
