/** `proofs.txt`: a line for each claim that is proved, keyed on its text in SMT-LIB. */
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import type { Claim } from './claims.ts';

/** From the root of the repository. */
const FILE = 'test/rules/proofs.txt';
const HEADER = '# Written by `npm run prove`: a key, how far the proof reaches, and the claim.';
const LINE = /^(\w+) {2}(.*?) {2,}(.*)$/gm;

export interface Proof {
  /** As in `all widths`, `to 16 bits` or `reals`. */
  readonly reach: string;
  readonly name: string;
}

export type Proofs = Map<string, Proof>;

/** It changes with the rule, with a meaning that the rule rests on, and with the types at which it applies. */
export function keyOf(claim: Claim): string {
  const hash = createHash('sha256').update(claim.name);
  for (const { senses, question } of claim.cases()) hash.update(question(senses.at(-1)).text);
  return hash.digest('hex').slice(0, 12);
}

export function readProofs(): Proofs {
  const lines = readFileSync(FILE, 'utf8').matchAll(LINE);
  return new Map(Array.from(lines, ([, key, reach, name]) => [key, { reach, name }]));
}

export function writeProofs(proofs: Proofs): void {
  const lines = Array.from(proofs, ([key, { reach, name }]) => `${key}  ${reach.padEnd(16)}  ${name}`);
  writeFileSync(FILE, [HEADER, ...lines, ''].join('\n'));
}
