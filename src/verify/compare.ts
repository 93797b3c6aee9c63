import { cloneModule } from '../ir/clone.ts';
import { PLAIN_DIALECT } from '../ir/dialect.ts';
import { exportedFunctions, isLibrary } from '../ir/linkage.ts';
import type { EntryPoint, Func, Module } from '../ir/module.ts';
import { calleesOf } from '../ir/walk.ts';
import { removeUnreachableFunctions } from '../passes/module/call-graph.ts';
import { placedAlike } from './by-name.ts';
import { Findings } from './findings.ts';
import { vocabularyOf } from './inputs/vocabulary.ts';
import { entryName, interfaceDifference } from './interface.ts';
import { cooperationOf, Program } from './interpreter/program.ts';
import { StageSlots } from './interpreter/slots.ts';
import { sharedRolesOf } from './isolation.ts';
import { withCallers } from './library.ts';
import { type CompareOptions, Search } from './search.ts';
import { exposeRelaxedValues } from './tolerance/half-precision.ts';
import type { Pair } from './trial.ts';
import type { Mismatch, Verdict } from './verdict.ts';

/**
 * Runs both modules on the same generated inputs, and says whether `changed` did anything that
 * `original` could not have. Neither is changed. "Same" here holds for whatever was reached: see `heldToBar`.
 */
export function compareModules(original: Module, changed: Module, options: CompareOptions = {}): Verdict {
  const [before, after] = placedAlike([original, changed]);
  const difference = interfaceDifference(before, after);
  if (difference !== undefined) return { kind: 'differs', entry: 'the interface', input: [], ...difference };
  const [called, newCalled] = withCallers([before, after]);
  const isPlain = original.dialect === PLAIN_DIALECT && changed.dialect === PLAIN_DIALECT;
  const pairs = pairsOf(called, newCalled, options).map((pair) => ({ ...pair, isPlain }));
  const verdict = comparePairs(pairs, called, options);
  const lost = verdict.kind === 'same' ? rootsOf(before).find((func) => twinOf(func, after) === undefined) : undefined;
  if (lost === undefined) return verdict;
  return { kind: 'inconclusive', reason: `the second shader has no function like ${lost.name ?? 'one of the first'}` };
}

/** The first subjects of the pairs all run one program, made from `before`. */
export function comparePairs(pairs: readonly Pair[], before: Module, options: CompareOptions): Verdict {
  if (pairs.length === 0) return { kind: 'inconclusive', reason: 'there is no entry point or function to run' };

  const vocabulary = vocabularyOf(before);
  const findings = new Findings(pairs.map((pair) => pair.before));
  let runs = 0;
  let reason: string | undefined;
  for (const pair of pairs) {
    const search = new Search(pair, vocabulary, options, findings);
    const found = search.findDifference();
    if (found !== undefined) return found;
    runs += search.compared;
    if (search.compared === 0) reason ??= `on every input, ${pair.name} ${[...search.wasted].join(', or ')}`;
  }
  const { coverage, mismatch, notes } = findings;
  if (mismatch !== undefined) return { kind: 'inconclusive', reason: describeMismatch(mismatch), coverage, mismatch };
  if (reason !== undefined) return { kind: 'inconclusive', reason };
  return { kind: 'same', runs, coverage, notes: [...notes] };
}

function describeMismatch({ region, output, before, after }: Mismatch): string {
  return `mismatch in ${region}, though no input was found that shows it: ${output} is ${before} before and ${after} after`;
}

/** The entry points and exports. Failing those, the functions that nothing calls and that both modules have alike. */
export function pairsOf(
  original: Module,
  changed: Module,
  { floatMode }: CompareOptions,
  slots = new StageSlots(),
): Pair[] {
  const reachable = cloneModule(original);
  removeUnreachableFunctions(reachable);
  if (floatMode === 'fast') exposeRelaxedValues(reachable);
  const [before, after] = [new Program(reachable, slots), new Program(changed, slots)];
  const cooperation = cooperationOf([before, after]);
  // Only some languages zero shared memory, which alone an invocation would do over the others' values.
  const mayIsolate =
    original.dialect === changed.dialect &&
    !isLibrary(reachable) &&
    reachable.entryPoints.every(({ stage }) => stage === 'GLCompute');
  const sharedRoles = mayIsolate ? sharedRolesOf(reachable, changed) : undefined;
  const pair = (name: string, [func, newFunc]: Func[], [entry, newEntry]: EntryPoint[]): Pair => ({
    name,
    before: { program: before, func, entry, cooperation, sharedRoles },
    after: { program: after, func: newFunc, entry: newEntry, cooperation, sharedRoles },
  });
  const { entryPoints } = before.module;
  const exports = exportedFunctions(before.module).map((func) => {
    const twin = exportedFunctions(after.module).find(({ name }) => name === func.name) as Func;
    return pair(func.name as string, [func, twin], []);
  });
  if (entryPoints.length + exports.length > 0) {
    const entries = entryPoints.map((entry) => {
      const twin = after.module.entryPoints.find((other) => entryName(other) === entryName(entry)) as EntryPoint;
      return pair(entryName(entry), [entry.func, twin.func], [entry, twin]);
    });
    return [...entries, ...exports];
  }
  return rootsOf(before.module).flatMap((func) => {
    const twin = twinOf(func, after.module);
    return twin === undefined ? [] : [pair(func.name ?? 'a function', [func, twin], [])];
  });
}

/** In a module with no entry point or export, the functions that nothing calls. */
function rootsOf(module: Module): Func[] {
  const { entryPoints, functions } = module;
  if (entryPoints.length + exportedFunctions(module).length > 0) return [];
  const called = new Set(functions.flatMap(calleesOf));
  return functions.filter((func) => !called.has(func));
}

function twinOf({ name, params }: Func, { functions }: Module): Func | undefined {
  return functions.find((other) => other.name === name && other.params.length === params.length);
}
