/**
 * Optimizes the runs of known statements in an open text, and drops the functions and constants that nothing can reach.
 * It works down from `main`, so a helper that has been folded into all its callers costs no time.
 */
import type { EsslVersion, Precision } from '../../../ir/essl.ts';
import { MAX_EXCERPT_BYTES } from '../../../ir/limits.ts';
import { withoutIdleZeros } from '../../source/literals.ts';
import { Excerpt } from './excerpt.ts';
import type { FreshNames } from './fresh-names.ts';
import type { Knowledge } from './knowledge.ts';
import type { Binding } from './names.ts';
import type { Statement } from './outline.ts';
import { type Run, runsIn } from './runs.ts';
import { type Splice, spliceFor } from './splice.ts';
import type { Range, Tokens } from './tokens.ts';
import type { Stage } from './vocabulary.ts';

/** A whole shader whose `main` is a run. */
export interface Request {
  readonly text: string;
  readonly stage: Stage;
  readonly externals: ReadonlySet<string>;
  readonly defaults: ReadonlyMap<string, Precision>;
  /** The text has an invariant output, which the run may feed. */
  readonly isExact: boolean;
}

export interface Optimizer {
  /** `invalid` if the reader refuses the text, and `beyond` if it cannot be optimized or written. */
  optimize(request: Request): { readonly text: string } | 'invalid' | 'beyond';
  /** How many times as long as it was a run may become. */
  readonly growth: number;
}

/** A lone statement that calls no helper has little to gain, unless it is this many tokens long. */
const WORTHWHILE = 24;

/** Gives the file's tokens. */
export function fold(
  knowledge: Knowledge,
  macros: ReadonlySet<string>,
  names: FreshNames,
  optimizer: Optimizer,
): string[] {
  const { tokens, globals, bindings, start } = knowledge.outline;
  const folder = knowledge.precisions.areSteady ? new Folder(knowledge, macros, names, optimizer) : undefined;
  const own = globals.filter((statement) => statement.start >= start);
  const live = new Set(own.filter((statement) => !isRemovable(statement, tokens)));
  const byRange = new Map<Range, Statement>(own.map((statement) => [statement, statement]));
  const reached = new Set<Binding>();
  const reach = (binding: Binding | undefined): void => {
    if (binding === undefined || binding.scope.isLocal || reached.has(binding)) return;
    reached.add(binding);
    for (const { statement } of binding.declarations)
      if (byRange.has(statement)) live.add(byRange.get(statement) as Statement);
  };
  const edits = new Map<Statement, Tokens>();
  for (const statement of live) {
    const splices = statement.kind === 'function' ? (folder?.splicesIn(statement) ?? []) : [];
    const edited = splices.flatMap(([, { hoisted }]) => hoisted);
    let at = statement.start;
    const keepUpTo = (end: number): void => {
      for (; at < end; at++) {
        edited.push(tokens[at]);
        reach(bindings[at]);
      }
    };
    for (const [run, { body, mentions }] of splices) {
      keepUpTo(run.start);
      for (const token of body) edited.push(token);
      mentions.forEach(reach);
      at = run.end;
    }
    keepUpTo(statement.end);
    edits.set(statement, edited);
  }
  // Between two of them stand only the directives of conditionals.
  const gapBefore = (index: number): Tokens => tokens.slice(own[index - 1]?.end ?? start, own[index]?.start);
  return [
    ...own.flatMap((statement, index) => [...gapBefore(index), ...(edits.get(statement) ?? [])]),
    ...gapBefore(own.length),
  ];
}

/** What the host can look up stays, used or not. So does a global whose initializer may do something. */
function isRemovable({ kind, declared, start, end }: Statement, tokens: Tokens): boolean {
  if (declared.length === 0 || declared.some(({ isPinned }) => isPinned)) return false;
  const own = tokens.slice(start, end);
  if (kind === 'function') return true;
  if (own.some((token) => /^(attribute|varying|uniform|in|out)$/.test(token))) return false;
  return own[0] === 'const' || !own.includes('=');
}

class Folder {
  private readonly knowledge: Knowledge;
  private readonly macros: ReadonlySet<string>;
  private readonly names: FreshNames;
  private readonly optimizer: Optimizer;
  private readonly isExact: boolean;
  /** The length of all excerpts so far. */
  private told = 0;

  constructor(knowledge: Knowledge, macros: ReadonlySet<string>, names: FreshNames, optimizer: Optimizer) {
    this.knowledge = knowledge;
    this.macros = macros;
    this.names = names;
    this.optimizer = optimizer;
    this.isExact = knowledge.outline.tokens.some((token) => token.includes('invariant'));
  }

  /** In the order of the text. */
  splicesIn(func: Statement, statement = func): [Run, Splice][] {
    const parts = statement.lists.flatMap((list) => runsIn(list, func, this.knowledge));
    return parts.flatMap((part): [Run, Splice][] => {
      if (!('statements' in part)) return this.splicesIn(func, part);
      const splice = this.spliceFor(part);
      return splice === undefined ? part.statements.flatMap((inner) => this.splicesIn(func, inner)) : [[part, splice]];
    });
  }

  private spliceFor(run: Run): Splice | undefined {
    const { knowledge, macros, names } = this;
    const { tokens, isPiece } = knowledge.outline;
    if (this.told > MAX_EXCERPT_BYTES) return undefined;
    const excerpt = new Excerpt(run, knowledge, names.words);
    const hasHelpers = [...excerpt.needs].some((binding) =>
      /function|constant/.test(knowledge.roleOf(binding) as string),
    );
    const hasOwnVariable = run.statements.some(({ declared }) =>
      declared.some((binding) => !excerpt.exports.has(binding)),
    );
    if (!hasHelpers && !hasOwnVariable && run.end - run.start < WORTHWHILE) return undefined;
    const optimized = this.optimized(excerpt);
    if (optimized === undefined) return undefined;
    const spellingOf = (name: string): string | undefined => {
      if (!name.startsWith('texture') || optimized.version === 300 || knowledge.version === 100) return name;
      // Only the spellings that the text has are sure to be there in both versions.
      return [name, ...(name === 'texture2D' ? ['texture'] : [])].find((spelling) => this.mentions(excerpt, spelling));
    };
    const spliced = spliceFor(excerpt, optimized.text, { tokens, macros, names, spellingOf });
    // Another piece may get the same new names.
    if (spliced === undefined || (isPiece && spliced.hoisted.length > 0)) return undefined;
    const exported = new Set([...excerpt.exports.keys()].map(({ name }) => name));
    const { precisions } = knowledge;
    const source = excerpt.ranges();
    if (precisions.mayBreak(spliced, source, exported)) return undefined;
    const [hoisted, body] = [spliced.hoisted, spliced.body].map((part) => precisions.adjusted(part, source, exported));
    const splice = { ...spliced, hoisted, body };
    const length = [...splice.hoisted, ...splice.body].reduce(
      (sum, token) => sum + (splice.fresh.has(token) ? 2 : this.lengthOf(token, run)),
      0,
    );
    return length <= this.optimizer.growth * (this.lengthOfRange(run) + this.freedBy(excerpt)) ? splice : undefined;
  }

  /** A run that is not valid in the older version is only ever compiled in the newer. */
  private optimized(excerpt: Excerpt): { text: string; version: EsslVersion } | undefined {
    const { stage, version, precisions } = this.knowledge;
    const versions: EsslVersion[] = version !== undefined ? [version] : stage === undefined ? [100] : [100, 300];
    for (const version of versions) {
      const text = excerpt.text(version);
      this.told += text.length;
      const { externals } = excerpt;
      const outcome = this.optimizer.optimize({
        text,
        stage: stage ?? 'frag',
        externals,
        defaults: precisions.defaults(version),
        isExact: this.isExact,
      });
      if (outcome !== 'invalid') return outcome === 'beyond' ? undefined : { ...outcome, version };
    }
    return undefined;
  }

  private mentions(excerpt: Excerpt, token: string): boolean {
    return excerpt.ranges().some(({ start, end }) => this.knowledge.outline.tokens.slice(start, end).includes(token));
  }

  /** The run's share of the helpers and constants that go once all their users have folded them. */
  private freedBy(excerpt: Excerpt): number {
    const { knowledge } = this;
    const shares = new Map<Binding, number>();
    const credit = (range: Range, share: number): void => {
      for (const binding of knowledge.mentionedIn(range))
        shares.set(binding, (shares.get(binding) ?? 0) + share / binding.uses.length);
    };
    credit(excerpt.run, 1);
    let freed = 0;
    // A helper comes after all that it uses.
    const placeOf = ({ declarations }: Binding): number => declarations[0].at;
    for (const binding of [...excerpt.needs].sort((a, b) => placeOf(b) - placeOf(a))) {
      if (
        binding.isPinned ||
        binding.scope.isLocal ||
        !/function|constant|struct/.test(knowledge.roleOf(binding) as string)
      )
        continue;
      const share = shares.get(binding) ?? 0;
      for (const part of excerpt.partsOf(binding)) {
        freed += share * this.lengthOfRange(part);
        credit(part, share);
      }
    }
    return freed;
  }

  /** As it will be once its locals have short names. */
  private lengthOfRange({ start, end }: Range): number {
    const { tokens, bindings } = this.knowledge.outline;
    let length = 0;
    for (let at = start; at < end; at++) length += shortLength(tokens[at], bindings[at]);
    return length;
  }

  private lengthOf(token: string, { statements, end }: Run): number {
    return shortLength(token, statements[0].scope.find(token, end));
  }
}

function shortLength(token: string, binding: Binding | undefined): number {
  return binding?.scope.isLocal && !binding.isPinned ? 2 : withoutIdleZeros(token).length;
}
