/** What a driver tells of the programs that it made of a pipeline (`VK_KHR_pipeline_executable_properties`). */
import { type Executable, type PipelineStage, STAGE_BITS } from '../protocol.ts';
import type { Device } from './device.ts';
import * as Vk from './structures.ts';
import type { Handle } from './vulkan.ts';

/** By `VkPipelineExecutableStatisticFormatKHR`. */
const READERS: readonly ((bits: bigint) => number)[] = [
  (bits) => Number(BigInt.asUintN(32, bits)),
  (bits) => Number(BigInt.asIntN(64, bits)),
  (bits) => Number(bits),
  (bits) => new Float64Array(BigUint64Array.of(bits).buffer)[0],
];

export function executablesOf(device: Device, pipeline: Handle, wantsAssembly: boolean): Executable[] {
  const { vulkan, handle } = device;
  const whole = Vk.PipelineInfo.of({ pipeline });
  const all = vulkan.list(Vk.ExecutableProperties, 'GetPipelineExecutablePropertiesKHR', handle, whole);
  return all.map(({ name, stages }, executableIndex) => {
    const one = Vk.ExecutableInfo.of({ pipeline, executableIndex });
    const statistics = vulkan.list(Vk.ExecutableStatistic, 'GetPipelineExecutableStatisticsKHR', handle, one);
    return {
      name,
      stages: (Object.keys(STAGE_BITS) as PipelineStage[]).filter((stage) => stages & STAGE_BITS[stage]),
      statistics: Object.fromEntries(
        statistics.map(({ name, format, value }) => [name, READERS[format](BigInt(value))]),
      ),
      listings: wantsAssembly ? listingsOf(device, one) : undefined,
    };
  });
}

function listingsOf({ vulkan, handle }: Device, executable: unknown): Executable['listings'] {
  const command = 'GetPipelineExecutableInternalRepresentationsKHR';
  const listings = vulkan.list(Vk.InternalRepresentation, command, handle, executable);
  if (listings.length === 0) return [];
  const texts = listings.map(({ dataSize }) => Buffer.alloc(dataSize));
  const memory = Vk.InternalRepresentation.buffer(texts.map((pData) => ({ dataSize: pData.length, pData })));
  vulkan.call(command, handle, executable, Uint32Array.of(listings.length), memory);
  return listings.flatMap(({ name, isText }, index) =>
    isText ? { name, text: texts[index].toString().split('\0', 1)[0] } : [],
  );
}
