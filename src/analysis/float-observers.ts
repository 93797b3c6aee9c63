/**
 * Whether anything in the shader can tell a float's zeros apart, or decides something by its NaNs.
 *
 * It follows a value forward through arithmetic, phis, memory and calls. Whatever it cannot follow
 * observes the value, so no lowering can hide an observer from it.
 */

import { NONE } from '../ir/decorations.ts';
import { addToGroup } from '../ir/groups.ts';
import type { Instruction } from '../ir/instruction.ts';
import { isLibrary, isLinked } from '../ir/linkage.ts';
import type { Module } from '../ir/module.ts';
import * as Op from '../ir/ops/index.ts';
import type { OpInfo } from '../ir/ops/op.ts';
import { isDeclared, rootOf } from '../ir/pointers.ts';
import type { Type } from '../ir/types.ts';
import type { Use, Value } from '../ir/value.ts';
import { mayShareMemory } from './alias.ts';
import { NoSignedZero, ZeroProduct } from './float-freedom.ts';

/** The ops whose result is a number that depends on whether an operand is NaN. */
export const DECIDES: ReadonlySet<OpInfo> = new Set([
  ...[Op.FMin, Op.FMax, Op.FClamp, Op.FClampTotal, Op.NMin, Op.NMax, Op.NClamp, Op.FSign],
  ...[Op.Step, Op.SmoothStep, Op.SmoothStepTotal, Op.FaceForward, Op.Refraction, Op.Pow],
]);
const DIVIDES: ReadonlySet<OpInfo> = new Set([Op.Rcp, Op.Rsqrt, Op.Atan2, Op.SmoothStepTotal]);

/** Whether this use can make more of a zero's sign than the sign of another zero. */
function seesZeroSign({ user, index }: Use): boolean {
  if (user.op === Op.FDiv) return index === 1;
  // Lane by lane, only comparisons and conversions make something else of a float. The rest packs its bits.
  return DIVIDES.has(user.op) || (!mayHoldFloats(user.type) && !user.op.lanewise);
}

function seesNaN({ user }: Use): boolean {
  return DECIDES.has(user.op) || !mayHoldFloats(user.type);
}

/** Its answers stay true while rules rewrite the module. */
export class FloatObservers {
  private readonly zeroSigns: Trail;
  private readonly nans: Trail;

  constructor(module: Module) {
    this.zeroSigns = new Trail(module, seesZeroSign);
    this.nans = new Trail(module, seesNaN);
  }

  /** Whether the shader could notice that `value` was computed with these freedoms. */
  notice(freedoms: number, value: Value): boolean {
    return (
      ((freedoms & NoSignedZero) !== 0 && this.zeroSigns.isObserved(value)) ||
      ((freedoms & ZeroProduct) !== 0 && this.nans.isObserved(value))
    );
  }
}

const OBSERVED = undefined;

/** The ways that floats take, to one kind of observer. A pointer stands for what is stored through it. */
class Trail {
  private readonly module: Module;
  private readonly sees: (use: Use) => boolean;
  private readonly known = new Map<Value, boolean>();

  constructor(module: Module, sees: (use: Use) => boolean) {
    this.module = module;
    this.sees = sees;
  }

  isObserved(start: Value): boolean {
    if (!this.known.has(start)) this.explore(start);
    return this.known.get(start) === true;
  }

  /** Settles all that lies downstream at once, so that a long chain is followed only once. */
  private explore(start: Value): void {
    const { known } = this;
    const sources = new Map<Value, Value[]>([[start, []]]);
    const observed: Value[] = [];
    for (const value of sources.keys()) {
      known.set(value, false);
      for (let use = value.firstUse; use !== undefined; use = use.next) {
        const heirs = this.heirsOf(use);
        if (heirs === OBSERVED) observed.push(value);
        for (const heir of heirs ?? NONE) {
          if (known.get(heir)) observed.push(value);
          else if (!known.has(heir) || sources.has(heir)) addToGroup(sources, heir, value);
        }
      }
    }
    for (let value = observed.pop(); value !== undefined; value = observed.pop()) {
      if (known.get(value)) continue;
      known.set(value, true);
      for (const source of sources.get(value) ?? NONE) observed.push(source);
    }
  }

  /** The values that a use hands the float on to. */
  private heirsOf(use: Use): readonly Value[] | typeof OBSERVED {
    const { user, index } = use;
    const { op } = user;
    if (op.isJump) return [user.target.params[index]];
    if (op === Op.Call) return [user.callee.params[index]];
    if (op === Op.Store || op === Op.Copy) return index === 0 ? NONE : this.holdersOf(rootOf(user.operands[0]));
    if (op === Op.Access || op === Op.Load || op === Op.Extract) return mayHoldFloats(user.type) ? [user] : NONE;
    if (op === Op.ArrayLength || isCoordinate(use)) return NONE;
    if (op.evaluator === undefined || op === Op.Bitcast || this.sees(use)) return OBSERVED;
    return mayHoldFloats(user.type) ? [user] : NONE;
  }

  /** The variable that a float is stored in, unless it may be read in some other way. */
  private holdersOf(root: Value): readonly Value[] | typeof OBSERVED {
    if (root.op !== Op.Variable || isLinked(root as Instruction)) return OBSERVED;
    const { mode } = root.type;
    if (mode === 'function' || mode === 'private') return [root];
    // Another module may declare the same memory.
    if (isLibrary(this.module)) return OBSERVED;
    if (mode === 'out') return this.feedsNextStage(root) ? OBSERVED : [root];
    if (mode !== 'ssbo' && mode !== 'shared') return OBSERVED;
    const aliases = this.module.variables().filter((variable) => mayShareMemory(variable, root));
    return aliases.every((alias) => alias === root || holdsOnlyFloats(alias.type.element)) ? aliases : OBSERVED;
  }

  private feedsNextStage(output: Value): boolean {
    return this.module.entryPoints.some(({ stage }) => stage !== 'Fragment') && !isDeclared(output, 'BuiltIn');
  }
}

function isCoordinate({ user, index }: Use): boolean {
  return index === 1 && Op.fixedImageOperands(user.op) !== undefined;
}

function mayHoldFloats(type: Type): boolean {
  const { kind } = (type.kind === 'pointer' ? type.element : type).scalar;
  return kind !== 'int' && kind !== 'bool';
}

function holdsOnlyFloats(type: Type): boolean {
  if (type.kind === 'struct') return type.members.every((field) => holdsOnlyFloats(field.type));
  return type.kind === 'array' ? holdsOnlyFloats(type.element) : type.scalar.kind === 'float';
}
