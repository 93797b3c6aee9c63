/** Constructs, jumps and calls. `Instruction` describes their shapes, and the validator checks them. */
import { defineOp, Effect, type OpInfo } from './op.ts';
import { anything, bool, int, nothing, typed, unchecked } from './signatures.ts';

const { Reads, Writes, Fence, Convergent, SeesLanes, MayFault, Kills } = Effect;

/** A construct's row has no effects: it has those of what it holds. */
export const If = defineOp('if', typed([bool], nothing), { role: 'construct' });
export const Switch = defineOp('switch', typed([int], nothing), { role: 'construct' });
export const Loop = defineOp('loop', typed([], nothing), { role: 'construct' });

const jump = (name: string): OpInfo => defineOp(name, typed([], nothing, anything), { role: 'jump' });

/** Ends an arm of an `if`, from that arm's own region. */
export const Yield = jump('yield');
/** Leaves the innermost `switch`, across ifs only. */
export const Leave = jump('leave');
/** Goes on to the next case, from the case's own region. */
export const Fallthrough = jump('fallthrough');
/** Leaves the innermost `loop`, from its body or as an edge of `repeat_if`. */
export const Break = jump('break');
/** Goes from the innermost loop's body to its continuing region. */
export const Continue = jump('continue');
/** Ends a continuing region and starts the next iteration. */
export const Repeat = jump('repeat');
/** The edge by which a loop enters its body, or a switch enters a case that is also fallen into. */
export const Enter = jump('enter');

export const RepeatIf = defineOp('repeat_if', typed([bool], nothing), { role: 'terminator' });
export const Return = defineOp('return', typed([], nothing, anything), { role: 'terminator' });
export const Unreachable = defineOp('unreachable', typed([], nothing), { role: 'terminator' });

const ANY_EFFECT = Reads | Writes | Fence | Convergent | SeesLanes | MayFault;

export const Call = defineOp('call', unchecked, { effects: ANY_EFFECT | Kills, role: 'call' });

/** An unmodelled instruction, which may do anything to the memory that it can reach. */
export const Opaque = defineOp('opaque', unchecked, { effects: ANY_EFFECT | Kills, role: 'opaque' });
/** One known to change nothing, though it may read any memory that it can reach. It goes if unused. */
export const OpaqueRead = defineOp('opaque_read', unchecked, {
  effects: Reads | Convergent | SeesLanes | MayFault,
  role: 'opaque',
});
/** One whose result depends on its operands alone. Unmodelled globals are these. */
export const OpaquePure = defineOp('opaque_pure', unchecked, { effects: MayFault, role: 'opaque' });
/** One that ends the invocation, such as `OpTerminateRayKHR` or `OpEmitMeshTasksEXT`. */
export const OpaqueExit = defineOp('opaque_exit', unchecked, {
  effects: ANY_EFFECT | Kills,
  role: 'opaque terminator',
});
