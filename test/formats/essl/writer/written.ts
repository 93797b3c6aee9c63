import { expect } from 'vitest';
import { readEssl } from '../../../../src/formats/essl/reader/read.ts';
import { type OptimizeOptions, optimize, verify } from '../../../../src/index.ts';
import { isConstant } from '../../../../src/ir/constants.ts';
import { Flag } from '../../../../src/ir/value.ts';
import { walkModule } from '../../../../src/ir/walk.ts';

/** The shader as GLSL, which our reader accepts and which does the same. */
export function written(input: string, options: OptimizeOptions = {}, file = 'a.frag'): string {
  const { output, warnings } = optimize(input, { file, final: true, to: 'glsl', ...options });
  expect(warnings).toEqual([]);
  const { floatMode } = options;
  expect(verify(input, output, { beforeFile: file, afterFile: file, floatMode, minCoverage: 0 }), output).toMatchObject(
    { kind: 'same' },
  );
  return output;
}

/** The statements of `main`, on one line. */
export function mainOf(text: string): string {
  return text
    .replace(/^.*void main\(\) ?{|}\s*$/gs, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/** The names of the operations on numbers that a fragment shader computes below `highp`. */
export function belowHighp(text: string): string[] {
  const names = [];
  walkModule(readEssl(text, { stage: 'Fragment' }), (inst) => {
    const { op, operands } = inst;
    const computes = op.evaluator !== undefined && !/^(construct|extract|insert|shuffle|select)/.test(op.name);
    if (computes && !operands.every(isConstant) && operands[0].type.width > 1 && inst.has(Flag.Relaxed))
      names.push(op.name);
  });
  return names;
}
