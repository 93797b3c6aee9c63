import { test } from 'vitest';
import { conditionalDiscard } from '../../../src/passes/control-flow/conditional-discard.ts';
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
