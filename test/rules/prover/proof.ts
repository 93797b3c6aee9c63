/** Proves a claim from its smallest cases up, for as long as the solver finishes. */
import * as Op from '../../../src/ir/ops/index.ts';
import type { Case, Claim, Inquiry } from './claims.ts';
import { TOY_WIDTH } from './ieee.ts';
import type { Sense } from './model.ts';
import type { Answer, Ask, Question } from './solver.ts';

export type Outcome =
  | { readonly kind: 'proved'; readonly reach: string }
  | { readonly kind: 'refuted' | 'unknown'; readonly reason: string };

const BLASTING = '(then simplify propagate-values fpa2bv simplify (if is-qfbv qfbv qfufbv))';
/** Multiplying out settles most identities of polynomials. */
const onReals = (solve: string): string => `(then (using-params simplify :som true :som_blowup 1000000) ${solve})`;

const TACTICS: Record<Sense, readonly string[]> = {
  sketch: [BLASTING],
  bits: [BLASTING],
  toy: [BLASTING],
  reals: [onReals('(if is-qfnra qfnra-nlsat smt)'), onReals('smt')],
};

/** About a second. Few shaders have 64-bit numbers, which get a quarter of it. */
const STEPS = 3_000_000;
/** A sketch that is not soon refuted is the likelier to end in a proof. */
const SKETCH_SHARE = 4;
/** A claim that would have no proof at all gets so many times more. */
const LAST_RESORT = 30;

export function prove(claim: Claim, ask: Ask): Outcome {
  const cases = claim.cases();
  if (cases.length === 0) return { kind: 'unknown', reason: 'it applies at no types' };
  const isReal = cases[0].senses.includes('reals');
  for (const each of cases) {
    const upTo = cases.findLast(({ size }) => size < each.size)?.size;
    const isNeeded = upTo === undefined || claim.rule === undefined;
    let answer = settle(each, ask, each.size > 32 && !isNeeded ? STEPS / 4 : STEPS);
    if (answer.kind === 'unknown' && isNeeded) {
      // No limit within reason is enough for the circuit of an `fma`.
      const isToy = !isReal && claim.rule?.search.op === Op.Fma;
      answer = settle(isToy ? { ...each, senses: ['toy'] } : each, ask, LAST_RESORT * STEPS);
      if (isToy && answer.kind === 'proved') return { kind: 'proved', reach: `at ${TOY_WIDTH} bits` };
    }
    if (answer.kind === 'refuted')
      return { kind: 'refuted', reason: `it is wrong with ${each.types}, at ${answer.values}` };
    if (answer.kind === 'proved') continue;
    if (isNeeded) return { kind: 'unknown', reason: `the solver gives up with ${each.types}` };
    return { kind: 'proved', reach: isReal ? `reals to ${upTo} lanes` : `to ${upTo} bits` };
  }
  return { kind: 'proved', reach: isReal ? 'reals' : 'all widths' };
}

function settle(each: Case, ask: Ask, steps: number): Answer {
  let answer: Answer;
  let asked: string | undefined;
  for (const sense of each.senses) {
    const question = each.question(sense);
    // A sketch with no circuit in it is the whole question.
    if (question.text === asked) break;
    asked = question.text;
    for (const tactic of TACTICS[sense]) {
      answer = askEachWay(question, (part) => ask(part, tactic, sense === 'sketch' ? SKETCH_SHARE * steps : steps));
      if (answer.kind !== 'unknown') break;
    }
    if (answer.kind === 'proved') break;
  }
  return answer;
}

function askEachWay({ text, inputs, splits: [first, ...rest] }: Inquiry, ask: (question: Question) => Answer): Answer {
  if (first === undefined) return ask({ text, inputs });
  for (const fact of first) {
    const answer = askEachWay({ text: `${text}(assert ${fact})`, inputs, splits: rest }, ask);
    if (answer.kind !== 'proved') return answer;
  }
  return { kind: 'proved' };
}
