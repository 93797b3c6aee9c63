/** Which stages are compiled as one pipeline, and the request for it. */
import { BurnishError } from '../ir/error.ts';
import { canFollow } from '../link/stages.ts';
import type { Metrics } from '../targets/target.ts';
import type { Driver } from './driver.ts';
import { type Entry, Format, mergedBindings } from './interface.ts';
import { metricsOf } from './metrics.ts';
import { type Executable, type Identity, type PipelineStage, type Request, STAGE_BITS } from './protocol.ts';

/** An entry point, and a version of its module. */
export interface Member {
  readonly entry: Entry;
  readonly code: Uint8Array;
}

export interface Measurement {
  /** Undefined if the driver made this stage a part of the next one. */
  readonly metrics: Metrics | undefined;
  readonly executables: readonly Executable[];
}

/** `VkPrimitiveTopology` of lists, by the vertices of a primitive. */
const LISTS: Readonly<Record<number, number>> = { 1: 0, 2: 1, 3: 3, 4: 6, 6: 8 };
const PATCH_LIST = 10;
const ONE_VECTOR = [{ location: 0, format: Format.Float }];
const ORDER = Object.keys(STAGE_BITS);

/** The stage or capability for which the driver cannot be asked, if there is one. */
export function obstacleFor({ identity }: Driver, { stage, capabilities }: Entry): string | undefined {
  return ORDER.includes(stage) ? [stage, ...capabilities].find((need) => identity.lacks.includes(need)) : stage;
}

/** The graphics stages among `kin` in their order, if they are consecutive ones of one pipeline. */
export function asOnePipeline<Kin extends Member>(kin: readonly Kin[]): Kin[] | undefined {
  const stages = kin
    .filter(({ entry }) => entry.stage !== 'GLCompute')
    .sort((a, b) => ORDER.indexOf(a.entry.stage) - ORDER.indexOf(b.entry.stage));
  return stages.slice(1).every(({ entry }, index) => canFollow(stages[index].entry.stage, entry.stage))
    ? stages
    : undefined;
}

/** Compiles `pipeline`, which is in order, and gives what became of one of its members. */
export async function measure(
  driver: Driver,
  member: Member,
  pipeline: readonly Member[] = [member],
  wantsAssembly = false,
): Promise<Measurement> {
  const stage = member.entry.stage as PipelineStage;
  const all = await driver.compile(() => requestFor(pipeline, driver.identity, wantsAssembly));
  const executables = all.filter(({ stages }) => stages.includes(stage));
  if (executables.length === 0) throw new BurnishError(`driver ${driver.name}: gave no statistics for this stage`);
  const isLast = member === pipeline.at(-1);
  const own = executables.filter(({ stages }) => isLast || stages.at(-1) === stage);
  return { metrics: own.length === 0 ? undefined : metricsOf(own), executables: own };
}

function requestFor(pipeline: readonly Member[], { hasLibraries }: Identity, wantsAssembly: boolean): Request {
  const entries = pipeline.map(({ entry }) => entry);
  const [first, last] = [entries[0], entries[entries.length - 1]];
  // A library can begin or end at the rasterizer.
  const before = hasLibraries && first.stage === 'Fragment' ? [] : first.neighbours.before;
  const after = last.neighbours.after.filter(({ stage }) => !hasLibraries || stage !== 'Fragment');
  const own = pipeline.map(({ entry, code }) => ({ stage: entry.stage as PipelineStage, entry: entry.name, code }));
  const stages = [...before, ...own, ...after].map(({ code, ...rest }) => ({
    entry: 'main',
    ...rest,
    code: Buffer.from(code.buffer, code.byteOffset, code.length).toString('base64'),
  }));
  const isTessellated = entries.some(({ stage }) => stage.startsWith('Tessellation'));
  return {
    stages,
    bindings: mergedBindings(entries.flatMap(({ bindings }) => bindings)),
    attributes: before.length > 0 ? ONE_VECTOR : first.attributes,
    colours: after.at(-1)?.stage === 'Fragment' ? ONE_VECTOR : last.colours,
    inputAttachments: last.inputAttachments,
    topology: isTessellated ? PATCH_LIST : LISTS[entries.find(({ verticesIn }) => verticesIn)?.verticesIn ?? 3],
    wantsAssembly,
  };
}
