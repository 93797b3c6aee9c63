/** The JavaScript module that stands for a shader. */
import type { Shader } from '../formats/detect.ts';

/** What JSON leaves as it is, but that would end an inline `<script>`, or depend on the page's encoding. */
const UNSAFE = /<(?=\/|!--)|[^ -~]/g;

export function moduleText(shader: Shader): string {
  return `export default ${literalFor(shader)};\n`;
}

export function literalFor(shader: Shader): string {
  return typeof shader === 'string' ? stringLiteral(shader) : wordsLiteral(shader);
}

function stringLiteral(text: string): string {
  return JSON.stringify(text).replace(UNSAFE, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

function wordsLiteral(bytes: Uint8Array): string {
  const words = new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / Uint32Array.BYTES_PER_ELEMENT);
  return `/* @__PURE__ */ new Uint32Array([${words.join()}])`;
}
