import { expect, test } from 'vitest';
import { validate } from '../../../src/ir/validate.ts';
import { controlFlowPasses } from '../../../src/passes/control-flow/index.ts';
import { simplifyIf } from '../../../src/passes/control-flow/simplify-if.ts';
import { inline } from '../../../src/passes/module/inline.ts';
import { shrinkSignatures } from '../../../src/passes/module/shrink-signatures.ts';
import { DEFAULT_SETTINGS } from '../../../src/passes/pass.ts';
import { loop, sequence, using } from '../../../src/pipelines/pipeline.ts';
import { runPipeline } from '../../../src/pipelines/runner.ts';
import { compareModules } from '../../../src/verify/index.ts';
import { canonical, parse } from '../../support/rewrite.ts';
import { randomProgram } from './random-program.ts';

const PROGRAMS = 40;

/** Each seed has its own order, so that every pass meets code that the others have not tidied. */
function passesFor(seed) {
  const others = [...controlFlowPasses, inline, shrinkSignatures].filter((pass) => pass !== simplifyIf);
  const passes = [...others, using(simplifyIf, { invert: seed % 2 === 0, lastContinue: seed % 3 === 0 })];
  const rank = (pass) => Math.sin(seed * 100 + passes.indexOf(pass) ** 2);
  return passes.toSorted((a, b) => rank(a) - rank(b));
}

test.each(Array.from({ length: PROGRAMS }, (_, seed) => seed))(
  'the passes settle and keep program %i the same',
  (seed) => {
    const text = randomProgram(seed);
    const module = parse(text);
    let last = canonical(module);
    runPipeline(
      sequence(loop(...passesFor(seed))),
      { ...DEFAULT_SETTINGS, module },
      {
        around({ pass }, run) {
          const progress = run();
          expect(() => validate(module), pass.name).not.toThrow();
          const now = canonical(module);
          expect(progress, `the progress of ${pass.name}`).toBe(now !== last);
          last = now;
          return progress;
        },
        unsettled: () => expect.unreachable('the passes never settle'),
      },
    );
    expect(compareModules(parse(text), module)).toMatchObject({ kind: 'same' });
  },
);
