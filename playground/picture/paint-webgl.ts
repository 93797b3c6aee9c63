import { LOST, type Painter, type Pixels, refusal, type Scene, SIZE, type Side, type WebGlSetup } from './scene.ts';
import { type Gl, Inputs } from './webgl-inputs.ts';

/** One triangle that covers the picture. */
const CORNERS = Float32Array.of(0, 0, 2, 0, 0, 2);

export function openWebGl(shaders: Scene['shaders'], { api, vertex }: WebGlSetup): Painter {
  const canvas = new OffscreenCanvas(SIZE, SIZE);
  const gl = canvas.getContext(api === 'WebGL' ? 'webgl' : 'webgl2', { antialias: false, depth: false }) as Gl | null;
  if (gl === null) throw new Error(`This browser has no ${api} here, so it cannot draw this shader.`);
  for (const name of gl.getSupportedExtensions() ?? []) if (!/^WEBGL_(debug|polygon)/.test(name)) gl.getExtension(name);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, CORNERS, gl.STATIC_DRAW);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(0);

  const programs: Partial<Record<Side, Inputs>> = {};
  return {
    get uniforms() {
      return programs.input?.uniforms ?? [];
    },
    async paint(side, time) {
      programs[side] ??= new Inputs(gl, link(gl, side, vertex, shaders[side]));
      programs[side].bind(time);
      gl.clear(gl.COLOR_BUFFER_BIT);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      const pixels = readPixels(gl);
      const error = gl.getError();
      if (gl.isContextLost()) throw new Error(LOST);
      if (error !== gl.NO_ERROR) throw refusal(side, 'its outputs or textures do not suit a plain picture');
      return pixels;
    },
    close: () => gl.getExtension('WEBGL_lose_context')?.loseContext(),
  };
}

function link(gl: Gl, side: Side, vertex: string, fragment: string): WebGLProgram {
  const program = gl.createProgram();
  const logs = [gl.FRAGMENT_SHADER, gl.VERTEX_SHADER].map((stage) => {
    const shader = gl.createShader(stage);
    if (shader === null) throw new Error(LOST);
    gl.shaderSource(shader, stage === gl.VERTEX_SHADER ? vertex : fragment);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return gl.getShaderParameter(shader, gl.COMPILE_STATUS) ? '' : gl.getShaderInfoLog(shader);
  });
  gl.linkProgram(program);
  if (gl.getProgramParameter(program, gl.LINK_STATUS)) return program;
  throw gl.isContextLost() ? new Error(LOST) : refusal(side, [...logs, gl.getProgramInfoLog(program)].join('\n'));
}

/** WebGL's rows go from the bottom up. */
function readPixels(gl: Gl): Pixels {
  const row = 4 * SIZE;
  const [upward, pixels] = [new Uint8Array(row * SIZE), new Uint8ClampedArray(row * SIZE)];
  gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, upward);
  for (let y = 0; y < SIZE; y++) pixels.set(upward.subarray(y * row, (y + 1) * row), (SIZE - 1 - y) * row);
  return pixels;
}
