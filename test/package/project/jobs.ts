/** A user's code, which runs alike in Node and in a browser. */
import { BurnishError, compileGlsl, optimize } from 'burnish';
import { optimize as optimizeGlsl } from 'burnish/glsl';
import { definePass, type Editor } from 'burnish/ir';
import { optimize as optimizeWgsl } from 'burnish/wgsl';

const WGSL = `
  @fragment fn main(@location(0) x: f32, @location(1) y: f32) -> @location(0) f32 {
    var sum = x;
    sum += y * 1;
    return sum;
  }`;

export function wgsl(): string {
  return optimize(WGSL, { to: 'wgsl', minify: true }).output;
}

export function small(): string {
  return optimizeWgsl(WGSL, { minify: true }).output;
}

export function webgl(): string {
  const source = 'attribute vec4 at; void main() { float scale = 2.0 * 0.5; gl_Position = at * scale; }';
  return optimizeGlsl(source, { final: true, minify: true }).output;
}

export function custom(): string {
  const subtract = definePass('subtract', (editor: Editor) => {
    for (const inst of editor.instructions()) {
      if (inst.op === 'fadd') editor.replace(inst, editor.insertBefore(inst, 'fsub', inst.operands));
    }
  });
  try {
    return optimize(WGSL, { to: 'wgsl', passes: '-O,subtract', customPasses: [subtract], verify: true }).output;
  } catch (error) {
    return error instanceof BurnishError ? error.reason : `another error: ${error}`;
  }
}

export async function glsl(): Promise<number[]> {
  const source = '#version 450\nlayout(location = 0) out float depth; void main() { depth = gl_FragCoord.z; }';
  const { output } = await compileGlsl(source, { stage: 'frag' });
  return [...optimize(output, { to: 'spirv' }).output];
}

export function mistyped(): void {
  // @ts-expect-error: the types are real ones, not `any`.
  optimize(WGSL, { floatMode: 'sloppy' });
}
