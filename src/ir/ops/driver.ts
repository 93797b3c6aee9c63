/** The other ops that only lowered shaders have. */
import { I32, vectorOf } from '../types.ts';
import { defineOp, Effect, type OpInfo } from './op.ts';
import { both, type Constraint, exactly, nothing, pointer, scalarOrVector, stated, typed } from './signatures.ts';

const { Reads, Writes, Fence, MayFault } = Effect;

const word = exactly(I32);

function withLiterals(count: number, constraint: Constraint): Constraint {
  return both(constraint, (_, { literals }) => literals.length === count);
}

/** A value that the driver supplies. The literals are the table and a byte offset, to which the operand adds. */
export const LoadTable = defineOp('load_table', stated([word], withLiterals(2, scalarOrVector)), { effects: MayFault });

/** A pointer to the descriptor with that block index, which the shader can inspect. */
export const BindlessDescriptor = defineOp(
  'bindless_descriptor',
  stated([word], (type, site) => pointer(type, site) && type.mode === 'handle'),
  { effects: MayFault },
);

/** What a colour attachment held before this draw. Operands: the pixel, the sample. Literals: the location, the component. */
export const LoadFramebuffer = defineOp(
  'load_framebuffer',
  stated([exactly(vectorOf(I32, 2)), word], withLiterals(2, scalarOrVector)),
);

/** The literal is the stream, and the operand is the number of vertices emitted to it so far. */
function counted(name: string): OpInfo {
  return defineOp(name, typed([withLiterals(1, word)], nothing), { effects: Reads | Writes | Fence });
}

export const EmitVertexWithCounter = counted('emit_vertex_with_counter');
export const EndPrimitiveWithCounter = counted('end_primitive_with_counter');
export const SetVertexCount = counted('set_vertex_count');

/** Where the shader goes on after a call to another. The literal numbers these places. */
export const Resume = defineOp('resume', typed([], nothing), { effects: Writes });
/** As `resume`, in a shader that was cut there: a `return` follows, and the function with that number goes on. */
export const Suspend = defineOp('suspend', typed([], nothing), { effects: Reads | Writes | Fence });
