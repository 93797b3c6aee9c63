/** From SPIR-V 1.4 on, the built-in glslang lists a function's image and sampler parameters in the entry point's interface. */

const HEADER_WORDS = 5;
const OP_ENTRY_POINT = 15;
const OP_FUNCTION_PARAMETER = 55;
/** The opcode, the stage, the function, and "main" with its NUL. */
const WORDS_BEFORE_INTERFACE = 5;

export function withoutParametersInInterface(words: Uint32Array): Uint32Array {
  const parameters = new Set<number>();
  let entry = 0;
  for (let at = HEADER_WORDS; at < words.length; at += words[at] >>> 16) {
    if ((words[at] & 0xffff) === OP_ENTRY_POINT) entry = at;
    else if ((words[at] & 0xffff) === OP_FUNCTION_PARAMETER) parameters.add(words[at + 2]);
  }
  const [start, end] = [entry + WORDS_BEFORE_INTERFACE, entry + (words[entry] >>> 16)];
  if (!words.subarray(start, end).some((id) => parameters.has(id))) return words;
  const mended = words.filter((word, at) => at < start || at >= end || !parameters.has(word));
  mended[entry] -= (words.length - mended.length) << 16;
  return mended;
}
