/** What an instruction asks of the driver beyond its result, as a set of bits in which stronger includes weaker. */
import type { Data } from '../../ir/bits.ts';
import { constantIndex } from '../../ir/constants.ts';
import { type Decorated, type DecorationKind, hasDecoration } from '../../ir/decorations.ts';
import { type Instruction, isInstruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { isDeclared, rootOf, stepsOf } from '../../ir/pointers.ts';
import { Flag, type Value } from '../../ir/value.ts';

export type Guarantees = number;

const NAMES: string[] = [];

function guarantee(name: string): Guarantees {
  return 1 << (NAMES.push(name) - 1);
}

export const ATOMIC = guarantee('atomic');
export const NON_UNIFORM = guarantee('NonUniform');
export const NO_CONTRACTION = guarantee('NoContraction');
export const FULL_PRECISION = guarantee('full precision');
const VOLATILE = guarantee('Volatile');
const COHERENT = guarantee('Coherent');
const NON_PRIVATE = guarantee('NonPrivate');

/** SPIR-V's numbers, from narrow to wide. `Invocation` asks for nothing. */
const SCOPES = { Subgroup: 3, ShaderCall: 6, Workgroup: 2, QueueFamily: 5, Device: 1, CrossDevice: 0 };

function scopeLadder(kind: string): ReadonlyMap<Data, Guarantees> {
  let included = 0;
  return new Map(
    Object.entries(SCOPES).map(([name, scope]) => {
      included |= guarantee(`${name} ${kind} scope`);
      return [scope, included];
    }),
  );
}

const EXECUTION_SCOPES = scopeLadder('execution');
const MEMORY_SCOPES = scopeLadder('memory');

/** Each with the bits of SPIR-V's memory semantics that give it. */
const SEMANTICS = Object.entries({
  Acquire: 0x1a,
  Release: 0x1c,
  UniformMemory: 0x40,
  WorkgroupMemory: 0x100,
  ImageMemory: 0x800,
  OutputMemory: 0x1000,
  MakeAvailable: 0x2000,
  MakeVisible: 0x4000,
})
  .map(([name, bits]) => [guarantee(`${name} semantics`), bits])
  .concat([[VOLATILE, 0x8000]]);

export function eachGuarantee(guarantees: Guarantees): Guarantees[] {
  return NAMES.map((_, index) => 1 << index).filter((bit) => guarantees & bit);
}

export function describeGuarantee(one: Guarantees): string {
  return NAMES[Math.log2(one)];
}

export function ofOrdering(scope: Data, semantics: Data): Guarantees {
  const asked = SEMANTICS.reduce((all, [one, bits]) => (Number(semantics) & bits ? all | one : all), 0);
  return asked | (MEMORY_SCOPES.get(scope) ?? 0);
}

/** The memory scope of a barrier with no semantics means nothing. */
export function ofBarrier({ op }: Instruction, args: readonly Data[]): Guarantees {
  const [scope, semantics] = args.slice(-2);
  const execution = op === Op.ControlBarrier ? (EXECUTION_SCOPES.get(args[0]) ?? 0) : 0;
  return execution | (semantics === 0 ? 0 : ofOrdering(scope, semantics));
}

const { MakeTexelAvailable, MakeTexelVisible, NonPrivateTexel, VolatileTexel } = Op.ImageOperand;

/** Of an access through `target`, a pointer or an image. The two memory models spell them differently. */
export function ofAccess(inst: Instruction, target: Value): Guarantees {
  const texel = target.type.isHandle ? (inst.literals[0] ?? 0) : 0;
  const has = (kind: DecorationKind): boolean => hasDecoration(inst, kind);
  const isFlushed = has('MakePointerAvailable') || has('MakePointerVisible');
  const isVolatile = inst.has(Flag.Volatile) || texel & VolatileTexel || isQualified(target, 'Volatile');
  const isCoherent = isFlushed || texel & (MakeTexelAvailable | MakeTexelVisible) || isQualified(target, 'Coherent');
  const isNonPrivate = has('NonPrivatePointer') || texel & NonPrivateTexel;
  return (isVolatile ? VOLATILE : 0) | (isCoherent ? COHERENT : 0) | (isNonPrivate ? NON_PRIVATE : 0);
}

/** Whether the variable has the qualifier, or a member on the way to the first scalar. */
function isQualified(target: Value, qualifier: DecorationKind): boolean {
  if (isInstruction(target) && (target.type.isHandle || target.op === Op.TexelPointer))
    return target.operands.length > 0 && isQualified(target.operands[0], qualifier);
  const root = rootOf(target);
  if (root.type.kind !== 'pointer' || !isDeclared(target, qualifier)) return false;
  const steps = stepsOf(target);
  const holders: Decorated[] = isInstruction(root) ? [root] : [];
  for (let type = root.type.element, depth = 0; type.isAggregate; depth++) {
    const index = (steps[depth] && constantIndex(steps[depth])) ?? 0;
    if (type.kind === 'struct' && type.count === 0) break;
    if (type.kind === 'struct') holders.push(type.members[index]);
    type = type.part(index);
  }
  return (
    root.has(qualifier === 'Volatile' ? Flag.Volatile : Flag.Coherent) ||
    holders.some((holder) => hasDecoration(holder, qualifier))
  );
}
