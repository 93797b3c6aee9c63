/**
 * Optimizes GLSL ES that an engine will put more text around, or that depends on the device.
 *
 *     settle ─▶ outline ─▶ fold the runs of known statements ─▶ tidy ─▶ print
 *
 * Text that comes before the file may define any macro that the file tests or leaves undeclared, with any body. It is assumed
 * to give no other meaning to a word of the language or to a name that the file declares, and to define no macro whose name
 * starts with an underscore. Text that comes after a file with a `main` is assumed to use nothing but its interface.
 *
 * Each run of known statements becomes the `main` of a small shader, whose shared variables are outputs with no initial
 * value. That takes the usual way, and its text is spliced back if every name in it still means the same there.
 */

import { checkSize, MAX_SOURCE_BYTES } from '../../../ir/limits.ts';
import { codeOf } from '../../source/comments.ts';
import { Fault } from '../../source/fault.ts';
import { withPlainLines } from '../../source/joined.ts';
import { checkOpen } from './check.ts';
import { Chunks } from './chunks.ts';
import { fold, type Optimizer } from './fold.ts';
import { FreshNames } from './fresh-names.ts';
import { Knowledge } from './knowledge.ts';
import { type Outline, outlineOf } from './outline.ts';
import { readableText, shortestText } from './print.ts';
import { givenDirectives, type Settled, type Surroundings, settle } from './settle.ts';
import { stageOf } from './stage.ts';
import { preludeFor } from './three.ts';
import { withoutIdleMacros, withShortLocals } from './tidy.ts';
import { isStray, passagesOf, type Tokens, tokensOf } from './tokens.ts';
import type { Stage } from './vocabulary.ts';
import type { WholeOptions } from './whole.ts';

export type { Optimizer };

export interface OpenOptions extends WholeOptions {
  readonly final?: boolean;
  readonly minify?: boolean;
  /** The text of each `#include <name>`. */
  readonly chunks?: Readonly<Record<string, string>>;
}

export interface OpenResult {
  readonly output: string;
  readonly warnings: string[];
}

/** A slot that a script fills by replacing text, where spaces may matter. */
const PLACEHOLDER = /%\w+%|\{\{\s*\w+\s*\}\}/;

const LISTED = 3;

export function optimizeOpen(source: string, options: OpenOptions, optimizer: Optimizer): OpenResult {
  checkSize('the GLSL', source.length + (options.prelude?.length ?? 0), MAX_SOURCE_BYTES, options.file);
  const text = withPlainLines(source);
  const { file, stage = stageOf(text, file), final = false, minify = false, defines = {}, undefines = [] } = options;
  const prelude = withPlainLines(preludeFor(text, options.prelude, stage));
  // three.js adds the `#version` that the material calls for.
  const version = final && options.prelude !== 'three' ? (100 as const) : undefined;
  const surroundings = { isFinal: final, prelude, version, defines, undefines, chunks: new Chunks(options.chunks) };
  const print = (tokens: Tokens): string => framed((minify ? shortestText : readableText)(tokens), text, tokens);
  if (PLACEHOLDER.test(codeOf(text))) return asItIs(text, surroundings, 'it has a placeholder');
  const settled = attempt(() => settle(text, surroundings));
  if (settled instanceof Fault) return stripped(text, surroundings, settled.message, print);
  if (!final) checkOpen(text, settled, { ...options, stage, prelude });
  const mayLackPrelude = options.prelude === 'three';
  const outline = attempt(() => outlineOf(settled, surroundings.chunks));
  if (outline instanceof Fault)
    return {
      output: print(settled.tokens),
      warnings: [`not optimized, but for comments, spaces and macros: ${outline.message}`],
    };
  const output = print(optimized(settled, outline, surroundings, { stage, minify, mayLackPrelude }, optimizer));
  const warnings = warningsOf(outline);
  // A macro that stays for an include to see has also been written out at each use.
  const plain =
    minify && warnings.length + Number(outline.isPiece) > 0 ? stripped(text, surroundings, '', print).output : output;
  return { output: plain.length < output.length ? plain : output, warnings };
}

/** The first macro that the text asks after and does not settle. */
export function openMacroIn(source: string, { defines = {}, undefines = [] }: OpenOptions = {}): string | undefined {
  const surroundings = { isFinal: false, prelude: '', defines, undefines, chunks: new Chunks() };
  const settled = attempt(() => settle(withPlainLines(source), surroundings));
  return settled instanceof Fault ? undefined : [...settled.unsettled][0];
}

function optimized(
  settled: Settled,
  first: Outline,
  { isFinal, chunks }: Surroundings,
  { stage, minify, mayLackPrelude }: { stage: Stage | undefined; minify: boolean; mayLackPrelude: boolean },
  optimizer: Optimizer,
): Tokens {
  const { unsettled, macros, version } = settled;
  const outlined = (tokens: Tokens): Outline => outlineOf({ ...settled, tokens }, chunks);
  const outline = outlined(withoutIdleMacros(first, unsettled));
  const names = new FreshNames(outline, macros, isFinal, minify);
  const knowledge = new Knowledge(outline, stage, version, { isFinal, mayLackPrelude });
  const folded = outlined(fold(knowledge, macros, names, optimizer));
  // What was dropped may have been all that could see a macro.
  const tidied = withoutIdleMacros(folded, unsettled);
  return minify ? withShortLocals(outlined(tidied), names) : tidied;
}

function warningsOf({ unresolved, unfollowed }: Outline): string[] {
  const reasons = [
    ...(unresolved.size > 0 ? [`the file does not settle ${listOf([...unresolved.keys()])}`] : []),
    ...(unfollowed.size > 0 ? [`the syntax of ${listOf([...unfollowed])} cannot be followed`] : []),
  ];
  return reasons.length > 0 ? [`partly optimized: ${reasons.join(', and ')}, so all that is in sight there stays`] : [];
}

function listOf(names: readonly string[]): string {
  const listed = names.slice(0, LISTED).map((name) => (name[0] === '#' ? name : `'${name}'`));
  return listed.join(', ') + (names.length > LISTED ? ` and ${names.length - LISTED} more` : '');
}

function stripped(
  text: string,
  surroundings: Surroundings,
  reason: string,
  print: (tokens: Tokens) => string,
): OpenResult {
  const passages = attempt(() => passagesOf(text));
  if (passages instanceof Fault || passages.some(({ isDirective, tokens }) => !isDirective && tokens.some(isStray)))
    return asItIs(text, surroundings, reason);
  const tokens = tokensOf(text);
  tokens.splice(Number(tokens[0]?.startsWith('#version') === true), 0, ...givenDirectives(surroundings));
  return { output: print(tokens), warnings: [`not optimized, but for comments and spaces: ${reason}`] };
}

function asItIs(text: string, surroundings: Surroundings, reason: string): OpenResult {
  const given = givenDirectives(surroundings).map((line) => `${line}\n`);
  const output = text.replace(/^(\s*#\s*version\b.*\n)?/, (version) => version + given.join(''));
  return { output, warnings: [`written unchanged: ${reason}`] };
}

/** Where the text is joined to other text, a directive on either side needs the line break that the source had there. */
function framed(output: string, source: string, tokens: Tokens): string {
  const isPiece = !tokens.includes('main');
  const needsBreak = (isPiece || output[0] === '#') && !output.startsWith('#version');
  const before = needsBreak && /^\s*(\n|\/[/*])/.test(source) ? '\n' : '';
  const after = isPiece && source.includes('\n', source.trimEnd().length) && !output.endsWith('\n') ? '\n' : '';
  return output === '' ? after : before + output + after;
}

function attempt<Result>(work: () => Result): Result | Fault {
  try {
    return work();
  } catch (error) {
    if (error instanceof Fault) return error;
    throw error;
  }
}
