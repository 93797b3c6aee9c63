/** Z3. Its limits count steps and not seconds, so every machine gets the same answers. */
import { init } from 'z3-solver';
import type { Term } from './terms.ts';

const MEGABYTES = 1500;

/** A script for the solver, to which `unsat` is the wanted answer. */
export interface Question {
  readonly text: string;
  /** What to show of a counterexample. */
  readonly inputs: readonly Term[];
}

export type Answer = { readonly kind: 'proved' | 'unknown' } | { readonly kind: 'refuted'; readonly values: string };

export type Ask = (question: Question, tactic: string, steps: number) => Answer;

/** Runs some work with a solver that knows of no earlier work, so that no answer depends on that. */
export type Solver = <Result>(work: (ask: Ask) => Result) => Result;

export async function startSolver(): Promise<Solver> {
  const { Z3, em } = await init();
  Z3.global_param_set('memory_max_size', String(MEGABYTES));
  // The meanings never use what SMT-LIB leaves unspecified, and unknown functions for it would slow the solver.
  Z3.global_param_set('rewriter.hi_fp_unspecified', 'true');
  const config = Z3.mk_config();

  return (work) => {
    const context = Z3.mk_context(config);
    // `Z3.eval_smtlib2_string` runs on a thread, which reads the text after its memory has been given back.
    const run = (script: string): string =>
      em.ccall('Z3_eval_smtlib2_string', 'string', ['number', 'string'], [context, script]).trim();
    const check: Ask = ({ text, inputs }, tactic, steps) => {
      const verdict = run(`${text}(set-option :rlimit ${steps})(check-sat-using ${tactic})(set-option :rlimit 0)`);
      if (verdict === 'unsat') return { kind: 'proved' };
      if (verdict === 'unknown' || verdict.includes('resource limit')) return { kind: 'unknown' };
      if (verdict !== 'sat') throw new Error(`Z3 says ${verdict}`);
      const values = inputs.map((input) => `${input} = ${run(`(eval ${input} :completion true)`)}`);
      return { kind: 'refuted', values: values.join(', ').replaceAll(/\s+/g, ' ') };
    };
    try {
      return work((...question) => {
        run('(push)');
        const answer = check(...question);
        run('(pop)');
        return answer;
      });
    } finally {
      Z3.del_context(context);
    }
  };
}
