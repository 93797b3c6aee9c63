import { subset } from 'semver';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import lock from '../../package-lock.json' with { type: 'json' };

/** A `webpack.config.cjs` loads the plugin so. */
const REQUIRES_ES_MODULES = '^20.19.0 || >=22.12.0';

test('every Node that the package admits can require it, and suits its dependencies', () => {
  const needed = Object.entries(lock.packages).filter(([, { dev, optional }]) => !dev && !optional);
  const ranges = [
    ['require', REQUIRES_ES_MODULES],
    ...needed.map(([name, { engines }]) => [name, engines?.node ?? '*']),
  ];
  expect(ranges.filter(([, range]) => !subset(manifest.engines.node, range))).toEqual([]);
});
