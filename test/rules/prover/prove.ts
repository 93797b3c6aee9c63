/**
 * `npm run prove`: proves each rule that is new or has changed, and writes `proofs.txt`.
 *
 * A line there is keyed on the rule's statement in SMT-LIB, so the tests notice a change without solving anything. The
 * solver's limits count steps, so all machines agree. `--again PATTERN` proves the matching rules anew.
 */
import { Command } from 'commander';
import { allClaims } from './claims.ts';
import { prove } from './proof.ts';
import { keyOf, type Proofs, readProofs, writeProofs } from './record.ts';
import { startSolver } from './solver.ts';

const { again } = new Command('prove')
  .option('--again <pattern>', 'also prove again the claims whose names match', (text) => new RegExp(text))
  .parse()
  .opts<{ again?: RegExp }>();

const claims = allClaims().map((claim) => [keyOf(claim), claim] as const);
const proofs = readProofs();
const current = (): Proofs => new Map(claims.flatMap(([key]) => (proofs.has(key) ? [[key, proofs.get(key)]] : [])));
const solver = await startSolver();

for (const [key, claim] of claims) {
  if (proofs.has(key) && !again?.test(claim.name)) continue;
  const outcome = solver((ask) => prove(claim, ask));
  if (outcome.kind === 'proved') proofs.set(key, { reach: outcome.reach, name: claim.name });
  else proofs.delete(key);
  console.log(`${claim.name}: ${outcome.kind === 'proved' ? outcome.reach : `NOT PROVED, ${outcome.reason}`}`);
  // So that a run that is cut short loses nothing.
  writeProofs(current());
  // The laws come first, and the rest takes them for granted.
  if (claim.rule === undefined && outcome.kind !== 'proved') break;
}

writeProofs(current());
const tally = new Map<string, number>();
for (const [key, { rule }] of claims) {
  const reach = proofs.get(key)?.reach ?? 'NOT PROVED';
  if (rule !== undefined || !proofs.has(key)) tally.set(reach, (tally.get(reach) ?? 0) + 1);
}
for (const [reach, count] of tally) console.log(`${String(count).padStart(5)}  ${reach}`);
process.exitCode = tally.has('NOT PROVED') ? 1 : 0;
