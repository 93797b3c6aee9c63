/** The part of `webgl.ts` that runs in the browser. */
const contexts = {};

function contextFor(source) {
  const kind = source.trimStart().startsWith('#version 300') ? 'webgl2' : 'webgl';
  if (contexts[kind] === undefined) {
    contexts[kind] = new OffscreenCanvas(1, 1).getContext(kind);
    for (const extension of contexts[kind].getSupportedExtensions()) contexts[kind].getExtension(extension);
  }
  return contexts[kind];
}

globalThis.timeToLink = (vertex, fragment) => {
  const gl = contextFor(vertex);
  const start = performance.now();
  const program = gl.createProgram();
  for (const [stage, text] of [
    [gl.VERTEX_SHADER, vertex],
    [gl.FRAGMENT_SHADER, fragment],
  ]) {
    const shader = gl.createShader(stage);
    gl.shaderSource(shader, text);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS))
    throw new Error(`a program does not link: ${gl.getProgramInfoLog(program)}`);
  return performance.now() - start;
};
