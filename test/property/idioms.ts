/** Shapes that compilers emit and passes look for, which chance alone would hardly make. Each is often a little off. */
import * as Op from '../../src/ir/ops/index.ts';
import { arrayOf, F32, I32, matrixOf, type Type, vectorOf } from '../../src/ir/types.ts';
import type { Value } from '../../src/ir/value.ts';
import { randomValue } from './expressions.ts';
import { declare, write } from './memory.ts';
import type { Scope } from './scope.ts';

export function idiom(scope: Scope): void {
  const hasFloats = scope.world.scalars.includes(F32);
  scope.dice.oneOf(
    [4, () => laneByLane(scope)],
    [hasFloats && 2, () => sumOfProducts(scope)],
    [hasFloats && 2, () => reshapedMatrix(scope)],
    [2, () => elementwiseCopy(scope)],
    [2, () => partlyUsedArray(scope)],
    [1, () => partByPart(scope)],
  );
}

function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}

/** Mostly `index` itself. */
function nearly({ dice }: Scope, index: number, limit: number): number {
  return dice.chance(0.92) ? index : dice.below(limit);
}

function laneOf(scope: Scope, whole: Value, index: number): Value {
  return scope.builder.extract(whole, [nearly(scope, index, whole.type.count)]);
}

function laneByLane(scope: Scope): void {
  const { builder, dice } = scope;
  const scalar = (dice.chance(0.5) ? scope.scalar('float') : undefined) ?? I32;
  const type = vectorOf(scalar, 2 + dice.below(3));
  const ops = scalar === I32 ? [Op.IAdd, Op.ISub, Op.IMul, Op.IAnd, Op.SMin] : [Op.FAdd, Op.FSub, Op.FMul, Op.FMax];
  const layers = dice.several(1, 3, () => ({
    op: dice.below(ops.length),
    other: randomValue(scope, dice.chance(0.7) ? type : scalar, 0),
  }));
  const source = randomValue(scope, type, 1);
  const turn = dice.chance(0.7) ? 0 : 1;
  const lanes = range(type.lanes).map((index) =>
    layers.reduce(
      (lane, { op, other }) => {
        const operands = [lane, other.type === scalar ? other : laneOf(scope, other, index)];
        return builder.emit(ops[nearly(scope, op, ops.length)], dice.chance(0.1) ? operands.reverse() : operands);
      },
      laneOf(scope, source, (index + turn) % type.lanes),
    ),
  );
  if (dice.chance(0.7)) scope.offer(builder.construct(type, lanes));
  else for (const lane of lanes) scope.offer(lane);
}

function sumOfProducts(scope: Scope): void {
  const { builder, dice } = scope;
  const type = vectorOf(F32, 2 + dice.below(3));
  const [weights, other] = [randomValue(scope, type, 1), randomValue(scope, type, 1)];
  const column = vectorOf(F32, 1 + dice.below(3));
  const terms = range(type.lanes).map((index) => {
    const weight = laneOf(scope, weights, index);
    if (column === F32) return builder.emit(Op.FMul, [weight, laneOf(scope, other, index)]);
    return builder.emit(Op.FScale, [randomValue(scope, column, 0), weight]);
  });
  if (dice.chance(0.3)) terms.push(randomValue(scope, column, 0));
  scope.offer(terms.reduce((sum: Value, term) => builder.emit(dice.chance(0.9) ? Op.FAdd : Op.FSub, [sum, term])));
}

/** A matrix that is transposed or cut down by hand, and then multiplied. */
function reshapedMatrix(scope: Scope): void {
  const { builder, dice } = scope;
  const size = 2 + dice.below(2);
  const column = vectorOf(F32, size);
  const isTransposed = dice.chance(0.5);
  const sourceType = matrixOf(vectorOf(F32, isTransposed ? size : size + 1), isTransposed ? size : size + 1);
  const source = builder.load(declare(scope, sourceType));
  const columns = range(size).map((index) => {
    if (isTransposed)
      return builder.construct(
        column,
        range(size).map((row) => builder.extract(source, [row, nearly(scope, index, size)])),
      );
    const whole = laneOf(scope, source, index);
    return builder.emit(Op.Shuffle, [whole, whole], range(size));
  });
  const [matrix, vector] = [builder.construct(matrixOf(column, size), columns), randomValue(scope, column, 1)];
  if (dice.chance(0.5)) scope.emit(Op.MatVec, matrix, vector);
  else scope.emit(Op.VecMat, vector, matrix);
}

function element(scope: Scope, pointer: Value, ...indices: number[]): Value {
  return scope.builder.access(
    pointer,
    indices.map((index) => scope.number(I32, index)),
  );
}

function elementwiseCopy(scope: Scope): void {
  const { builder, dice } = scope;
  const item = scope.type();
  // GLSL ES has no arrays of arrays.
  const type = arrayOf(item.kind === 'array' && scope.world.host === 'webgl' ? item.element : item, 2 + dice.below(2));
  const [from, to] = [declare(scope, type), declare(scope, type)];
  for (const index of range(type.count)) {
    const value = builder.load(element(scope, from, nearly(scope, index, type.count)));
    if (dice.chance(0.15)) write(scope);
    builder.store(element(scope, to, index), value);
  }
}

/** Nothing else sees the array, so some of its lanes and elements are never read. */
function partlyUsedArray(scope: Scope): void {
  const { builder, dice } = scope;
  const type = arrayOf(vectorOf(I32, 3 + dice.below(2)), 3 + dice.below(2));
  const array = builder.variable('function', type);
  for (const index of range(type.count))
    builder.store(element(scope, array, index), randomValue(scope, type.element, 0));
  dice.several(1, 2, () => {
    const index = dice.chance(0.5)
      ? scope.number(I32, dice.below(3))
      : scope.emit(Op.IAnd, randomValue(scope, I32, 0), scope.number(I32, 1));
    scope.offer(builder.extract(builder.load(builder.access(array, [index])), [dice.below(3)]));
  });
}

/** Reads or writes each part of a composite in turn. */
function partByPart(scope: Scope): void {
  const { builder, dice } = scope;
  const isWrite = dice.chance(0.6);
  const type: Type = vectorOf(dice.pick(scope.world.scalars), 2 + dice.below(3));
  const { uniforms } = scope.world.globals;
  const pointer = isWrite ? declare(scope, type) : element(scope, uniforms, dice.below(uniforms.type.element.count));
  const whole = pointer.type.element;
  for (const index of range(whole.count)) {
    const part = element(scope, pointer, nearly(scope, index, whole.count));
    if (isWrite) builder.store(part, randomValue(scope, type.scalar, 0));
    else scope.emit(Op.Load, part);
  }
}
