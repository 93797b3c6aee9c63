import { test } from 'vitest';
import { conditionalDiscard } from '../../../src/passes/control-flow/conditional-discard.ts';
import { simplifyIf } from '../../../src/passes/control-flow/simplify-if.ts';
import { sequence } from '../../../src/pipelines/pipeline.ts';
import { expectationsFor } from './shader.ts';

const { rewrites, keeps } = expectationsFor(conditionalDiscard);

test('keeps the kind of kill', () => {
  rewrites(
    `if %c { discard }
     return %x`,
    `discard_if %c
     return %x`,
  );
  rewrites(
    `if %c { terminate }
     return %x`,
    `terminate_if %c
     return %x`,
  );
  rewrites(
    `if %c { demote }
     return %x`,
    `demote_if %c
     return %x`,
  );
});

test('joins nested conditions', () => {
  rewrites(
    `if %c {
       if %d { discard }
     }
     return %x`,
    `%e = and %c, %d
     discard_if %e
     return %x`,
  );
});

test('keeps an if that does more', () => {
  keeps(`if %c {
       store %o, 1
       discard
     }
     return %x`);
  keeps(`if %c { discard } else { store %o, 1 }
     return %x`);
  keeps(`if %c {
       demote
       return %y
     }
     return %x`);
});

test('keeps an if that is marked to stay a branch', () => {
  keeps(`if %c !dont_flatten { discard }
     return %x`);
});

test('takes a discard from the else-arm once the if is inverted', () => {
  expectationsFor(sequence(simplifyIf, conditionalDiscard)).rewrites(
    `%both = and %c, %d
     if %both { yield } else { discard }
     return %x`,
    `%both = and %c, %d
     %fails = not %both
     discard_if %fails
     return %x`,
  );
});
