/**
 * Adds the draw's first vertex in the shader, for hardware that counts vertices from 0.
 *
 *     VertexIndex          VertexIndexZeroBased + BaseVertex
 */
import { Builder } from '../../ir/builder.ts';
import * as Op from '../../ir/ops/index.ts';
import { I32 } from '../../ir/types.ts';
import { modulePass } from '../../passes/pass.ts';
import { loadSystemValue, replaceBuiltIn } from './built-ins.ts';

export const vertexIdZeroBased = modulePass(
  { name: 'vertex-id-zero-based', summary: 'Makes the vertex index the sum of a count from 0 and the first vertex.' },
  ({ module }) => {
    const builder = new Builder(module);
    return replaceBuiltIn(builder, module.functions, 'VertexIndex', () =>
      builder.emit(
        Op.IAdd,
        (['VertexIndexZeroBased', 'BaseVertex'] as const).map((name) => loadSystemValue(builder, name, I32)),
      ),
    );
  },
);
