import { truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from './sandbox.ts';

test("a file's size is checked before it is read", () => {
  const { path, burnish } = sandbox({ 'a.spv': '' });
  // Node could not read this much at once. The file takes no room.
  truncateSync(path('a.spv'), 5 * 2 ** 30);
  expect(burnish('dis a.spv')).toMatchObject({ status: 1, stderr: expect.stringMatching(/a\.spv.* limit of 64 MiB/) });
  expect(burnish('report a.spv a.spv').stderr).toMatch(/a\.spv.* limit of 256 MiB/);
});

const STREAM = '(head -c 100000000 /dev/zero 2>/dev/null && echo all read >&2)';

test.each([`${STREAM} | burnish dis -`, `burnish dis <${STREAM}`])('a stream is cut off at the limit: %s', (script) => {
  const { status, stderr } = sandbox().shell(script);
  expect(status).toBe(1);
  expect(stderr).toMatch(/^[^\n]* limit of 64 MiB\n$/);
});
