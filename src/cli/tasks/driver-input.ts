import { plansFor, type StatisticsOptions } from '../../api/statistics.ts';
import { compile } from '../../compile/compile.ts';
import { type Entry, entriesOf } from '../../drivers/interface.ts';
import { bytesOf, formatOf } from '../../formats/detect.ts';
import { littleEndian } from '../../formats/spirv/binary.ts';
import { locating, readSource, surroundingsOf } from '../files.ts';
import type { StatisticsJob } from './statistics.ts';

export interface DriverInput {
  readonly code: Uint8Array;
  readonly entries: readonly Entry[];
}

/** The SPIR-V to hand to a driver. Its layout is the input's, as an application's stays the same when a shader is optimized. */
export async function prepareForDriver(
  { source, options }: StatisticsJob,
  log: (message: string) => void,
): Promise<DriverInput> {
  const loaded = await readSource(source);
  const { input } = loaded;
  const all: StatisticsOptions = { ...options, ...surroundingsOf(loaded), file: source.name };
  const { portable } = plansFor(all, input);
  const { output, warnings = [] } = portable ? locating([loaded], () => compile(input, portable)) : { output: input };
  for (const warning of warnings) log(`${source.name}: warning: ${warning}`);
  const code = bytesOf(output);
  return {
    code: littleEndian(code),
    entries: entriesOf(formatOf(input, source.name) === 'spirv' ? input : code, source.name),
  };
}
