import type { ConstantFile, ResourceSlot } from '../targets/target.ts';
import { counted } from './terminal.ts';

/** A row for each part that is present, in the order of the file. */
export function describeConstantFile({
  ranges,
  sections,
  ubos,
  ssboSizes,
  imageDims,
  driverParams,
}: ConstantFile): string {
  const rows: [number | string | null, string, string][] = [
    ['vec4', 'section', 'holds'],
    ...ranges.map(({ vec4, set, binding, element, start, end }): [number, string, string] => [
      vec4,
      'range',
      `bytes ${start} to ${end} of set ${set}, binding ${binding}${element > 0 ? `, element ${element}` : ''}`,
    ]),
    [sections.ubo, 'ubo', `the addresses of ${counted(ubos, 'uniform buffer')}`],
    [sections.ssboSizes, 'ssbo_sizes', describeSlots('buffer', ssboSizes)],
    [sections.imageDims, 'image_dims', describeSlots('image', imageDims)],
    [sections.driverParam, 'driver_param', counted(driverParams, 'dword')],
    [sections.tfbo, 'tfbo', 'the addresses of the stream-output buffers'],
    [sections.immediate, 'immediate', "the back end's constants"],
  ];
  return rows
    .filter(([start]) => start !== null)
    .map(([start, section, contents]) => `${String(start).padStart(6)}  ${section.padEnd(12)}  ${contents}`)
    .join('\n');
}

function describeSlots(noun: string, slots: readonly ResourceSlot[]): string {
  return slots.map(({ index, dword }) => `${noun} ${index} at dword ${dword}`).join(', ');
}
