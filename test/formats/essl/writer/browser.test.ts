import { expect, test } from 'vitest';
import { optimize } from '../../../../src/index.ts';
import { useBrowser } from '../../../support/browser.ts';
import { randomShader } from './random-shader.ts';

const open = useBrowser(['--use-angle=swiftshader', '--enable-unsafe-swiftshader']);

/** Runs in the page. Gives the pixels that each fragment shader draws, or throws what the browser says of it. */
function draw(sources: string[]): number[][] {
  const contexts = { webgl: undefined, webgl2: undefined };
  return sources.map((source) => {
    const is300 = source.startsWith('#version 300');
    const kind = is300 ? 'webgl2' : 'webgl';
    contexts[kind] ??= new OffscreenCanvas(4, 4).getContext(kind);
    const gl = contexts[kind];
    const vertex = `${is300 ? '#version 300 es\nin vec2 at; out' : 'attribute vec2 at; varying'} vec2 uv;
      void main() { uv = at * vec2(0.3, 0.7); gl_Position = vec4(at, 0, 1); }`;
    const program = gl.createProgram();
    for (const [stage, text] of [
      [gl.VERTEX_SHADER, vertex],
      [gl.FRAGMENT_SHADER, source],
    ]) {
      const shader = gl.createShader(stage);
      gl.shaderSource(shader, text);
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(`${gl.getShaderInfoLog(shader)}\n${text}`);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    gl.useProgram(program);
    gl.uniform3f(gl.getUniformLocation(program, 'tint'), 0.25, 0.5, 0.125);
    gl.uniform1f(gl.getUniformLocation(program, 'fade'), 0.375);
    gl.uniform1i(gl.getUniformLocation(program, 'steps'), 1);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW);
    gl.enableVertexAttribArray(0);
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    const pixels = new Uint8Array(64);
    gl.readPixels(0, 0, 4, 4, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    if (gl.getError() !== gl.NO_ERROR) throw new Error(`${gl.getProgramInfoLog(program)}\n${source}`);
    return [...pixels];
  });
}

test('Chromium takes what is written, and draws the same with it', async () => {
  const page = await open('about:blank');
  const inputs = [0, 1, 2, 3, 4, 5].map((seed) =>
    // The fraction keeps large values apart in an image of bytes.
    randomShader(seed, seed % 2 === 0 ? 300 : 100, false).replace(
      /(colour|gl_FragColor) = (.*);/g,
      '$1 = fract($2 * 0.37 + 0.21 + uv.xyxy);',
    ),
  );
  const outputs = inputs.map(
    (input, index) =>
      optimize(input, { file: 'a.frag', final: true, to: 'glsl', ...(index < 4 && { passes: '-Os', minify: true }) })
        .output,
  );
  const [before, after] = [await page.evaluate(draw, inputs), await page.evaluate(draw, outputs)];
  expect(new Set(before.flat()).size).toBeGreaterThan(8);
  for (const [index, pixels] of before.entries())
    expect(
      Math.max(...pixels.map((value, at) => Math.abs(value - after[index][at]))),
      outputs[index],
    ).toBeLessThanOrEqual(1);
});

test('an array in a loop starts at zero in every iteration, though it has no initializer', async () => {
  const input = `#version 300 es
    precision highp float; uniform int steps; uniform vec3 tint; out vec4 colour;
    void main() {
      colour = vec4(0);
      for (int turn = 0; turn < steps + 2; turn++) {
        vec3 sums[2] = vec3[2](vec3(0), vec3(0));
        sums[steps] += tint * 0.5;
        colour.rgb += sums[0] + sums[1];
      }
    }`;
  const { output } = optimize(input, { file: 'a.frag', final: true });
  expect(output).toMatch(/vec3 \w+\[2\];/);
  const [before, after] = await (await open('about:blank')).evaluate(draw, [input, output]);
  expect(before.slice(0, 3)).toEqual([96, 191, 48]);
  expect(after).toEqual(before);
});
