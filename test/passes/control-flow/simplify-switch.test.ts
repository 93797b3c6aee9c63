import { test } from 'vitest';
import { simplifySwitch } from '../../../src/passes/control-flow/simplify-switch.ts';
import { expectUnchanged } from '../../support/rewrite.ts';
import { expectationsFor, withPickedBuffer } from './shader.ts';

const { rewrites, keeps } = expectationsFor(simplifySwitch);

test('merges a case that only falls through', () => {
  rewrites(
    `switch %x {
       case 0 { fallthrough }
       case 1 {
         store %o, 1
         leave
       }
       default { leave }
     }
     return %x`,
    `switch %x {
       case 1, 0 {
         store %o, 1
         leave
       }
       default { leave }
     }
     return %x`,
  );
});

test('merges equal cases', () => {
  rewrites(
    `%r = switch %x {
       case 0 {
         %a = ineg %y
         leave %a
       }
       case 1 {
         %b = ineg %y
         leave %b
       }
       case 2 { leave 7 }
       default { leave 7 }
     }
     return %r`,
    `%r = switch %x {
       case 0, 1 {
         %a = ineg %y
         leave %a
       }
       default { leave 7 }
     }
     return %r`,
  );
  keeps(`%r = switch %x {
       case 0 {
         %a = ineg %y
         leave %a
       }
       case 1 {
         %b = ineg %x
         leave %b
       }
       default { leave 7 }
     }
     return %r`);
});

test('keeps equal cases with convergent ops apart', () => {
  keeps(`%r = switch %x {
       case 0 {
         %a = subgroup_broadcast_first 3, %y
         leave %a
       }
       default {
         %b = subgroup_broadcast_first 3, %y
         leave %b
       }
     }
     return %r`);
});

test('makes an if of one small case', () => {
  rewrites(
    `%r = switch %x {
       default { leave 1 }
       case 4 { leave %y }
     }
     return %r`,
    `%e = ieq %x, 4
     %r = if %e { yield %y } else { yield 1 }
     return %r`,
  );
});

test('keeps equal cases apart that make the index of a descriptor uniform', () => {
  const body = `switch %x {
       case 0 { store %cell, 1\n leave }
       case 1 { store %cell, 1\n leave }
       default { leave }
     }
     return 0`;
  expectUnchanged(simplifySwitch, withPickedBuffer('%x', body));
});
