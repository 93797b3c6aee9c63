/** Random lookups in images, and writes to one. */
import * as Op from '../../src/ir/ops/index.ts';
import type { OpInfo } from '../../src/ir/ops/op.ts';
import { F32, I32, type Type, vectorOf } from '../../src/ir/types.ts';
import { Flag, type Value } from '../../src/ir/value.ts';
import { randomValue, within } from './expressions.ts';
import { indexBelow } from './places.ts';
import type { Scope } from './scope.ts';

const { Bias, Lod, Grad, ConstOffset } = Op.ImageOperand;
const I32X2 = vectorOf(I32, 2);

/** What needs no derivatives. */
export function useImage(scope: Scope): void {
  const { builder, dice, world } = scope;
  const { canvas } = world.globals;
  const level = (): Value => indexBelow(scope, 2);
  dice.oneOf(
    [5, () => lookUp(scope, Op.SampleLod, dice.pick([Lod, Lod, Grad]))],
    [1, () => compare(scope, Op.SampleDrefLod, [scope.number(F32, 0)])],
    [world.host !== 'webgl' && 1, () => gather(scope)],
    [2, () => read(scope, Op.Fetch, [imageNamed(scope, 'counts'), texel(scope), level()], Lod)],
    [1, () => scope.emitAs(I32X2, Op.ImageSizeLod, imageNamed(scope, 'counts'), level())],
    [canvas !== undefined && 3, () => read(scope, Op.ImageRead, [builder.load(canvas), texel(scope)])],
    [
      canvas !== undefined && 4,
      () => builder.emit(Op.ImageWrite, [builder.load(canvas), texel(scope), randomValue(scope, vectorOf(I32, 4), 1)]),
    ],
  );
}

/** All the fragments of the quad must get there. */
export function sampleWithDerivatives(scope: Scope): void {
  if (scope.dice.chance(0.2)) compare(scope, Op.SampleDref, []);
  else lookUp(scope, Op.Sample, scope.dice.pick([0, 0, Bias]));
}

function read(scope: Scope, op: OpInfo, operands: Value[], mask = 0): Value {
  return scope.offer(scope.builder.emit(op, operands, mask === 0 ? [] : [mask]));
}

/** Often the same constant, so that equal lookups come about. */
function floats(scope: Scope, type: Type, low: number, high: number): Value {
  return scope.dice.chance(0.3) ? scope.number(type, high / 2) : within(scope, randomValue(scope, type, 1), low, high);
}

/** There are few, so that reads and writes meet. */
function texel(scope: Scope): Value {
  return scope.builder.construct(I32X2, [indexBelow(scope, 2), indexBelow(scope, 2)]);
}

function imageNamed({ builder, world }: Scope, name: string): Value {
  const handle = builder.load(world.globals[name]);
  return handle.type.kind === 'image' ? handle : builder.emit(Op.ImageOf, [handle]);
}

function sampled(scope: Scope, name: string): Value {
  const { builder, dice, world } = scope;
  const variable = world.globals[name];
  if (variable.type.element.kind === 'array') {
    const picked = builder.access(variable, [indexBelow(scope, variable.type.element.count)]);
    if (!picked.operands[1].op.isConstant) picked.flags |= Flag.NonUniform;
    return builder.load(picked);
  }
  const handle = builder.load(variable);
  if (handle.type.kind !== 'image') return handle;
  const sampler = name === 'shadows' ? 'comparer' : dice.pick(['sharp', 'blurry']);
  return builder.emit(Op.SampledImage, [handle, builder.load(world.globals[sampler])]);
}

function lookUp(scope: Scope, op: OpInfo, mask: number): Value {
  const { dice, world } = scope;
  const name = dice.pick(['picture', 'combined', 'gallery', 'layers', 'sky'].filter((known) => known in world.globals));
  const axes = name === 'sky' ? 3 : 2;
  // A cube has no texel in the direction of a zero vector.
  const coordinate = floats(scope, vectorOf(F32, name === 'layers' ? 3 : axes), name === 'sky' ? 0.25 : -1, 2);
  const amounts = mask === Grad ? [0, 1].map(() => floats(scope, vectorOf(F32, axes), 0.01, 0.25)) : [];
  if (mask === Lod || mask === Bias) amounts.push(floats(scope, F32, 0, 2));
  const offsets = name !== 'sky' && dice.chance(0.2) ? [scope.number(I32X2, dice.below(3) - 1)] : [];
  const operands = [sampled(scope, name), coordinate, ...amounts, ...offsets];
  return read(scope, op, operands, mask | (offsets.length > 0 ? ConstOffset : 0));
}

function compare(scope: Scope, op: OpInfo, level: Value[]): Value {
  const place = [floats(scope, vectorOf(F32, 2), -1, 2), floats(scope, F32, 0, 1)];
  return read(scope, op, [sampled(scope, 'shadows'), ...place, ...level], level.length > 0 ? Lod : 0);
}

function gather(scope: Scope): Value {
  const coordinate = floats(scope, vectorOf(F32, 2), -1, 2);
  return read(scope, Op.Gather, [sampled(scope, 'picture'), coordinate, scope.number(I32, scope.dice.below(4))]);
}
