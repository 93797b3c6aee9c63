/** `NonSemantic.Shader.DebugInfo`: the numbers of the instructions that Burnish looks into, and where their operands stand. */

export const SHADER_DEBUG_INFO = 'NonSemantic.Shader.DebugInfo.';

export const Debug = {
  InfoNone: 0,
  GlobalVariable: 18,
  Function: 20,
  LexicalBlock: 21,
  LexicalBlockDiscriminator: 22,
  Scope: 23,
  NoScope: 24,
  InlinedAt: 25,
  LocalVariable: 26,
  Declare: 28,
  Value: 29,
  Operation: 30,
  Expression: 31,
  Source: 35,
  FunctionDefinition: 101,
  Line: 103,
  NoLine: 104,
} as const;

/** By instruction: the operand that is the scope around it. */
export const PARENT_OPERAND: ReadonlyMap<number, number> = new Map([
  [Debug.LocalVariable, 5],
  [Debug.LexicalBlock, 3],
  [Debug.LexicalBlockDiscriminator, 2],
]);

/** A global variable's description starts as a local's does, up to the parent. */
export const GlobalOperand = { Parent: 5, LinkageName: 6, Variable: 7, Flags: 8 } as const;

/** The operation of an expression which says that the value is a pointer to the variable. */
export const DEREF = 0;

/** Vulkan takes only the first. DXC can write the second, and the third is its forerunner. */
export function isDebugInfo(set: string): boolean {
  return set.startsWith(SHADER_DEBUG_INFO) || set === 'OpenCL.DebugInfo.100' || set === 'DebugInfo';
}
