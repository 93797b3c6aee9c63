/** Arithmetic on a constant NaN. The `undef` pass makes such constants in the fast float mode, for these rules to spread. */
import { NoNaN } from '../../analysis/float-freedom.ts';
import { type Rule, rule } from '../pattern.ts';
import {
  anyValue,
  fadd,
  fdiv,
  fma,
  fmax,
  fmin,
  fmix,
  fmod,
  fmul,
  frem,
  fscale,
  fsub,
  nmax,
  nmin,
} from '../vocabulary.ts';

const { a, b } = anyValue;

const NAN = Number.NaN;

export const nans: Rule[] = [
  ...[fadd, fsub, fmul, fscale, fdiv, fmod, frem].map((op) => rule(op(a, NAN), NAN)),
  ...[fsub, fscale, fdiv, fmod, frem].map((op) => rule(op(NAN, a), NAN)),
  ...[fma, fmix].flatMap((op) => [rule(op(a, NAN, b), NAN), rule(op(a, b, NAN), NAN)]),
  rule(fmix(NAN, a, b), NAN),
  ...[fmin, fmax].map((op) => rule(op(a, NAN), a, { needs: NoNaN })),
  ...[nmin, nmax].map((op) => rule(op(a, NAN), a)),
];
