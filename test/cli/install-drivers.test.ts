/** What goes wrong in `drivers install`, with a mirror that is a folder. */
import { existsSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { GPUS } from '../../src/drivers/gpus.ts';
import { OWN_ARCHITECTURE, Tree } from '../../src/drivers/install/folders.ts';
import { sandbox } from './sandbox.ts';

const IS_DEBIAN = ['/usr/bin/apt-get', '/usr/share/keyrings/debian-archive-keyring.gpg'].every(existsSync);

describe.runIf(IS_DEBIAN)('drivers install', () => {
  const tree = Tree.in('cache/burnish', OWN_ARCHITECTURE ?? 'amd64');
  const [radeon] = GPUS;
  const lists = ['trixie', 'trixie-backports'].map((suite) => [
    `mirror/dists/${suite}/main/binary-${tree.architecture}/Packages`,
    '',
  ]);
  const installOver = (...files: string[]) => {
    const { shell, path } = sandbox({
      'apt.conf': 'Acquire::AllowInsecureRepositories "true"; APT::Get::AllowUnauthenticated "true";',
      ...Object.fromEntries([...lists, ...files.map((file) => [file, 'damaged'])]),
    });
    const variables = 'LC_ALL=C XDG_CACHE_HOME=$PWD/cache APT_CONFIG=$PWD/apt.conf';
    const result = shell(`${variables} burnish drivers install radeon --mirror file:$PWD/mirror`);
    return { ...result, left: readdirSync(path(`${tree.root}/..`)) };
  };

  test('fetches again what has lost a part, but from no unsigned mirror, whatever the system allows', () => {
    expect(installOver(tree.driverOf(radeon))).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^E: The repository .* does not have a Release file/m),
      left: [tree.architecture],
    });
  });

  test('fails if nothing that is there starts', () => {
    expect(installOver(tree.driverOf(radeon), ...radeon.shims.map((shim) => tree.shimOf(shim)))).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("'burnish drivers install --update'"),
    });
  });
});
