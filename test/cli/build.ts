import { build } from 'tsdown';

/** The end-to-end tests run what users run. */
export async function setup() {
  await build({ logLevel: 'warn' });
}
