/** SPIR-V for tests: the GLSL fixtures, and small compute shaders written as assembly. */
import { readdirSync, readFileSync } from 'node:fs';
import { assemble, compileGlsl } from './khronos.ts';

/** From the root, where tests start: the fuzzer's bundle has this code in another folder. */
const FOLDER = 'test/fixtures/glsl';

export const GLSL_FIXTURES = readdirSync(FOLDER);

const compiled = new Map<string, Uint8Array>();

export function compileFixture(name: string, ...flags: string[]): Uint8Array {
  const key = [name, ...flags].join(' ');
  const target = flags.includes('--target-env') ? [] : ['--target-env', 'vulkan1.2'];
  const bytes =
    compiled.get(key) ??
    compileGlsl(readFileSync(`${FOLDER}/${name}`, 'utf8'), name.split('.')[1], [...target, ...flags]);
  compiled.set(key, bytes);
  return bytes;
}

export interface Kernel {
  /** The blocks of `main`. The entry block is open, and has loaded `%x` and `%y`; `%out` points to a third word. */
  readonly body: string;
  readonly preamble?: string;
  readonly modes?: string;
  readonly annotations?: string;
  readonly declarations?: string;
}

export function kernel({ body, preamble = '', modes = '', annotations = '', declarations = '' }: Kernel): Uint8Array {
  return assemble(`
    OpCapability Shader
    ${preamble}
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    ${modes}
    ${annotations}
    OpDecorate %Data Block
    OpMemberDecorate %Data 0 Offset 0
    OpDecorate %cells ArrayStride 4
    OpDecorate %data DescriptorSet 0
    OpDecorate %data Binding 0
    %void = OpTypeVoid
    %bool = OpTypeBool
    %u32 = OpTypeInt 32 0
    %f32 = OpTypeFloat 32
    %signature = OpTypeFunction %void
    ${[0, 1, 2, 3, 7].map((n) => `%c${n} = OpConstant %u32 ${n}`).join('\n')}
    %cells = OpTypeRuntimeArray %u32
    %Data = OpTypeStruct %cells
    %DataPointer = OpTypePointer StorageBuffer %Data
    %CellPointer = OpTypePointer StorageBuffer %u32
    %data = OpVariable %DataPointer StorageBuffer
    ${declarations}
    %main = OpFunction %void None %signature
    %entry = OpLabel
    %px = OpAccessChain %CellPointer %data %c0 %c0
    %py = OpAccessChain %CellPointer %data %c0 %c1
    %out = OpAccessChain %CellPointer %data %c0 %c2
    %x = OpLoad %u32 %px
    %y = OpLoad %u32 %py
    ${body}
    OpFunctionEnd`);
}

/** A well-formed module that no grammar describes. */
export function withFutureCapability(bytes: Uint8Array): Uint8Array {
  const words = new Uint32Array(new Uint8Array(bytes).buffer);
  return new Uint8Array(Uint32Array.of(...words.subarray(0, 5), 0x20011, 60000, ...words.subarray(5)).buffer);
}
