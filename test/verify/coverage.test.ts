import { expect, test } from 'vitest';
import { verify } from '../../src/index.ts';
import { liveAmong } from '../../src/verify/dead-regions.ts';
import { parse } from '../support/rewrite.ts';
import { expectSame } from './support.ts';

const onInt = (body) => `burnish-ir 1 fn f(%x: i32) -> i32 { ${body} }`;

/** No square ends in the bits 10, which Burnish cannot prove. These are too small to be forced. */
const UNREACHED = onInt(
  '%y = iand %x, 7\n %s = imul %y, %y\n %low = iand %s, 3\n %c = ieq %low, 2\n if %c { return 1 }\n return 2',
);

/** Checks that `count` elements from an index exist, and then that the one at `offset` does. */
const bounded = (count, offset) => `%i = iand %x, 0xffff\n %n = ushr %x, 16\n %last = isub %n, 4
  %enough = ule ${count}, %n\n %fits = ule %i, %last\n %both = and %enough, %fits
  if %both { %at = iadd %i, ${offset}\n %c = ult %at, %n\n if %c { return 1 } else { return 2 } }\n return 3`;

test('"same" takes 90% of the regions, unless the bar is moved', () => {
  const coverage = { reached: 2, total: 3, largestGap: 'the then-arm of if 1 of f' };
  expect(verify(UNREACHED, UNREACHED)).toEqual({
    kind: 'inconclusive',
    reason:
      'only 2 of 3 regions (66%) were compared, and "same" takes 90%; the most is missed in the then-arm of if 1 of f',
    coverage,
  });
  expect(verify(UNREACHED, UNREACHED, { minCoverage: 66 })).toMatchObject({ kind: 'same', coverage });
  expect(verify(UNREACHED, UNREACHED, { minCoverage: 67 }).kind).toBe('inconclusive');
  expect(() => verify(UNREACHED, UNREACHED, { minCoverage: 101 })).toThrow('from 0 to 100, not 101');
});

test.each([
  ['a test that always fails', '%c = ult %x, 0\n if %c { return 1 }\n return 2', 2],
  ['a test that is repeated', '%c = ult %x, 2\n if %c { if %c { return 0 } else { return 1 } }\n return 2', 4],
  ['a way to undefined behaviour', '%c = ult %x, 2\n if %c { unreachable }\n return 2', 2],
  [
    'a case that is never chosen',
    '%c = ult %x, 2\n %t = select %c, 0, 2\n switch %t { case 0 { return 5 } case 2 { return 6 } default { return 7 } }\n unreachable',
    3,
  ],
  ['a bounds test that is implied', bounded(4, 3), 4],
  [
    'one that a short circuit implies',
    bounded(4, 3).replace(
      /%fits = .*\n.*/,
      '%both = if %enough { %fits = ule %i, %last\n yield %fits } else { yield false }',
    ),
    6,
  ],
  ['a panic', '%c = ult %x, 2\n if %c { loop () { continue } continuing { repeat }\n unreachable }\n return 2', 2],
])('the regions behind %s do not count', (_, body, total) => {
  expect(expectSame(onInt(body), onInt(body)).coverage).toEqual({ reached: total, total });
});

test.each([
  [4, 4],
  [3, 3],
])('a check of %i elements does not imply that of element %i', (count, offset) => {
  const module = parse(onInt(bounded(count, offset)));
  expect(liveAmong(module, new Set([0, 1, 2, 3, 4])).size).toBe(5);
});
