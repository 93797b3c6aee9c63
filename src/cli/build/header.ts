/** SPIR-V as a header for C and C++. */
import { BurnishError } from '../../ir/error.ts';
import { readBytes, statOf } from '../../node/files.ts';

const BANNER = 'Made by burnish build.';
const HEADER_ENDING = /\.h(pp)?$/i;
const WORDS_PER_LINE = 8;
/** The first byte of SPIR-V whose words have their low byte first. */
const LITTLE_ENDIAN_MAGIC = 0x03;

export function isHeaderName(name: string): boolean {
  return HEADER_ENDING.test(name);
}

/** The header for `water.frag` must not take the place of a program's own `water.h`. */
export function checkHeader(output: string): void {
  const old = isHeaderName(output) ? statOf(output) : undefined;
  if (!old?.isFile() || old.size === 0 || Buffer.from(readBytes({ name: output })).includes(BANNER)) return;
  const reason = 'would be written over, but Burnish did not make it: delete it, or name the output otherwise';
  throw new BurnishError(reason, undefined, output);
}

/** The array is named after the header: `sky/day.frag.h` declares `sky_day_frag_spv`. */
export function headerOf(name: string, spirv: Uint8Array): string {
  const stem = name.replace(HEADER_ENDING, '').replace(/\.spv$/i, '');
  const symbol = `${stem.replace(/\W/g, '_').replace(/^(?![a-z])/i, 'shader_')}_spv`;
  const view = new DataView(spirv.buffer, spirv.byteOffset, spirv.length);
  let words = '';
  for (let index = 0; 4 * index < spirv.length; index++) {
    const word = view.getUint32(4 * index, spirv[0] === LITTLE_ENDIAN_MAGIC);
    words += `${index % WORDS_PER_LINE === 0 ? '\n  ' : ' '}0x${word.toString(16).padStart(8, '0')},`;
  }
  return `/* ${BANNER} */\n#pragma once\n#include <stdint.h>\n\nstatic const uint32_t ${symbol}[] = {${words}\n};\n`;
}
