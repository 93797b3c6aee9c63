import { expect, test } from 'vitest';
import { sizeOf } from '../../bench/size.ts';
import { assemble } from '../support/khronos.ts';

const shader = (debug = '', note = '') =>
  Buffer.from(
    assemble(`
      OpCapability Shader
      OpExtension "SPV_KHR_non_semantic_info"
      %notes = OpExtInstImport "NonSemantic.Notes"
      OpMemoryModel Logical GLSL450
      OpEntryPoint Vertex %main "main"
      ${debug}
      %void = OpTypeVoid
      %fn = OpTypeFunction %void
      %int = OpTypeInt 32 0
      %one = OpConstant %int 1
      %main = OpFunction %void None %fn
      %a = OpLabel
      %first = OpFunctionCall %void %helper
      ${note}
      %second = OpFunctionCall %void %helper
      OpReturn
      OpFunctionEnd
      %helper = OpFunction %void None %fn
      %b = OpLabel
      %two = OpIAdd %int %one %one
      OpReturn
      OpFunctionEnd`),
  );

test('counts a callee once for each call, in either byte order', () => {
  const expected = { instructions: 3 + 2 * 2, bytes: shader().length };
  expect(sizeOf(shader())).toEqual(expected);
  expect(sizeOf(shader().swap32())).toEqual(expected);
});

test('leaves out debug information', () => {
  const annotated = shader(
    '%file = OpString "a.vert"\nOpName %main "main"',
    'OpLine %file 1 1\n%n = OpExtInst %void %notes 1',
  );
  expect(sizeOf(annotated)).toEqual(sizeOf(shader()));
});
