/** Asks a WebGL program what uniforms, blocks and textures it has, and gives it made-up ones. */
import { bufferOf, depthsOf, textureOf, valuesOf } from './made-up.ts';
import { type Field, SIZE, type Uniform } from './scene.ts';

/** Or a context of WebGL 1, whose programs have nothing that takes more. */
export type Gl = WebGL2RenderingContext;

const NUMBERS = /^(FLOAT|INT|UNSIGNED_INT|BOOL)(?:_VEC(\d)|_MAT(\d)(?:x(\d))?)?$/;
const SAMPLER = /^(INT_|UNSIGNED_INT_)?SAMPLER_(2D|3D|CUBE|2D_ARRAY)(_SHADOW)?$/;
const LAYERS = 4;
const CUBE_FACES = 6;

/** The names of WebGL's constants say all that there is to know of its types. */
const TYPE_NAMES = new Map(
  Object.entries(WebGL2RenderingContext)
    .filter(([name]) => NUMBERS.test(name) || SAMPLER.test(name))
    .map(([name, type]) => [type, name]),
);

export class Inputs {
  readonly uniforms: Uniform[] = [];
  private readonly gl: Gl;
  private readonly program: WebGLProgram;
  private readonly loose = new Map<Uniform, WebGLUniformLocation>();
  private readonly textures: { location: WebGLUniformLocation; target: number; texture: WebGLTexture }[] = [];
  private readonly blocks = new Map<number, { buffer: WebGLBuffer; fields: Field[] }>();

  constructor(gl: Gl, program: WebGLProgram) {
    this.gl = gl;
    this.program = program;
    for (let index = 0; index < gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); index++) {
      const { name, size, type } = gl.getActiveUniform(program, index) as WebGLActiveInfo;
      for (let element = 0; element < size; element++)
        this.add(name.replace(/\[0\]$/, `[${element}]`), TYPE_NAMES.get(type) ?? '', index, element);
    }
  }

  bind(time: number): void {
    const { gl, program } = this;
    gl.useProgram(program);
    for (const [uniform, location] of this.loose) setUniform(gl, location, uniform, valuesOf(uniform, time));
    for (const [unit, { location, target, texture }] of this.textures.entries()) {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(target, texture);
      gl.uniform1i(location, unit);
    }
    for (const [block, { buffer, fields }] of this.blocks) {
      const size = gl.getActiveUniformBlockParameter(program, block, gl.UNIFORM_BLOCK_DATA_SIZE);
      gl.uniformBlockBinding(program, block, block);
      gl.bindBufferBase(gl.UNIFORM_BUFFER, block, buffer);
      gl.bufferData(gl.UNIFORM_BUFFER, bufferOf(size, fields, time), gl.DYNAMIC_DRAW);
    }
  }

  private add(name: string, type: string, index: number, element: number): void {
    const { gl, program } = this;
    const location = gl.getUniformLocation(program, name);
    if (SAMPLER.test(type) && location !== null) this.textures.push({ location, ...makeTexture(gl, name, type) });
    if (!NUMBERS.test(type)) return;
    const uniform = uniformOf(name, type);
    this.uniforms.push(uniform);
    if (location !== null) this.loose.set(uniform, location);
    else if (gl instanceof WebGL2RenderingContext) this.addToBlock(uniform, index, element);
  }

  private addToBlock(uniform: Uniform, index: number, element: number): void {
    const { gl, program, blocks } = this;
    const fact = (name: number): number => gl.getActiveUniforms(program, [index], name)[0];
    const block = fact(gl.UNIFORM_BLOCK_INDEX);
    if (block < 0) return;
    const offset = fact(gl.UNIFORM_OFFSET) + element * fact(gl.UNIFORM_ARRAY_STRIDE);
    const stride = fact(gl.UNIFORM_MATRIX_STRIDE);
    const [rowStride, columnStride] = fact(gl.UNIFORM_IS_ROW_MAJOR) && uniform.columns > 1 ? [stride, 4] : [4, stride];
    if (!blocks.has(block)) blocks.set(block, { buffer: gl.createBuffer(), fields: [] });
    blocks.get(block)?.fields.push({ ...uniform, offset, rowStride, columnStride });
  }
}

function uniformOf(name: string, type: string): Uniform {
  const [, base, lanes, columns = 1, rows = lanes ?? columns] = NUMBERS.exec(type) as RegExpExecArray;
  const scalar = base === 'FLOAT' ? 'f32' : base === 'UNSIGNED_INT' ? 'u32' : 'i32';
  return { name, scalar, rows: Number(rows), columns: Number(columns) };
}

function setUniform(
  gl: Gl,
  location: WebGLUniformLocation,
  { scalar, rows, columns }: Uniform,
  values: number[],
): void {
  const shape = columns === rows ? columns : `${columns}x${rows}`;
  if (columns > 1) gl[`uniformMatrix${shape}fv` as 'uniformMatrix2fv'](location, false, values);
  else gl[`uniform${rows}${scalar === 'u32' ? 'ui' : scalar[0]}v` as 'uniform1fv'](location, values);
}

function makeTexture(gl: Gl, name: string, type: string): { target: number; texture: WebGLTexture } {
  const [, integer, shape, shadow] = SAMPLER.exec(type) as RegExpExecArray;
  const target = gl[`TEXTURE_${shape === 'CUBE' ? 'CUBE_MAP' : shape}` as 'TEXTURE_2D'] as number;
  const texture = gl.createTexture();
  gl.bindTexture(target, texture);
  const isLayered = shape === '3D' || shape === '2D_ARRAY';
  const [inner, format, scalar, texels] = texelsOf(gl, name, shadow ?? integer, isLayered ? LAYERS : 1);
  if (isLayered) gl.texImage3D(target, 0, inner, SIZE, SIZE, LAYERS, 0, format, scalar, texels);
  else if (shape === '2D') gl.texImage2D(target, 0, inner, SIZE, SIZE, 0, format, scalar, texels);
  else {
    for (let face = 0; face < CUBE_FACES; face++)
      gl.texImage2D(gl.TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, inner, SIZE, SIZE, 0, format, scalar, texels);
  }
  for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
    gl.texParameteri(target, filter, integer ? gl.NEAREST : gl.LINEAR);
  if (shadow) gl.texParameteri(target, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  return { target, texture };
}

type Texels = [inner: number, format: number, scalar: number, texels: ArrayBufferView];

function texelsOf(gl: Gl, name: string, kind: string | undefined, layers: number): Texels {
  if (kind === '_SHADOW') return [gl.DEPTH_COMPONENT16, gl.DEPTH_COMPONENT, gl.UNSIGNED_SHORT, depthsOf(name, layers)];
  const texels = textureOf(name, layers);
  if (kind === 'INT_') return [gl.RGBA8I, gl.RGBA_INTEGER, gl.BYTE, new Int8Array(texels.buffer)];
  if (kind === 'UNSIGNED_INT_') return [gl.RGBA8UI, gl.RGBA_INTEGER, gl.UNSIGNED_BYTE, texels];
  return [gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, texels];
}
