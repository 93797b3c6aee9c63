/** Puts the text of other files in the place of `#include` lines, for the languages that have no such line of their own. */
import { BurnishError } from '../../ir/error.ts';
import { MAX_INCLUDE_NESTING, MAX_INCLUDES } from '../../ir/limits.ts';
import { codeOf } from './comments.ts';
import { Joined, withPlainLines } from './joined.ts';

export interface TextFile {
  /** Its name in messages, and its identity. */
  readonly file: string;
  readonly text: string;
}

export interface IncludeRules {
  /** Undefined if there is no such file. */
  find(name: string, from: string, isAngled: boolean): TextFile | undefined;
  /** By default only `#include`. */
  readonly keywords?: readonly string[];
  /** Each file is included once, as if it had `#pragma once`. */
  readonly isOnce?: boolean;
}

const PRAGMA_ONCE = /^[ \t]*#[ \t]*pragma[ \t]+once\b/m;
const GUARD = /^\s*#[ \t]*ifndef\b/;
/** Any other name may be of an engine's chunk, as in PlayCanvas's `#include "fogPS"`. */
const PATH = /^[./]|\.\w+$/;

/** An include that names no file, and looks like no path, stays for the engine. */
export function withIncludes(shader: TextFile, rules: IncludeRules): { joined: Joined; includes: string[] } {
  const { find, keywords = ['#include'], isOnce = false } = rules;
  const escaped = keywords.map((keyword) => keyword.replace(/[^\w#]/g, '\\$&').replace('#', '#[ \\t]*'));
  const pattern = new RegExp(
    `^\\s*(?:${escaped.join('|')})(?:\\s*(<[^>]+>|"[^"]+"|'[^']+')|\\s+([^\\s;<]+));?\\s*$`,
    'i',
  );
  const joined = new Joined(shader.file);
  const seen = new Set([shader.file]);
  let count = 0;
  const add = ({ file, text }: TextFile, chain: readonly string[]): void => {
    const lines = withPlainLines(text).split('\n');
    let done = 0;
    for (const [index, line] of codeOf(withPlainLines(text)).split('\n').entries()) {
      const [, enclosed, bare] = pattern.exec(line) ?? [];
      const written = enclosed ?? bare;
      const fault = (reason: string): BurnishError =>
        new BurnishError(reason, { line: index + 1, column: line.indexOf(written) + 1, text: lines[index] }, file);
      const name = enclosed?.slice(1, -1) ?? bare;
      const isAngled = enclosed?.[0] === '<';
      const found = name === undefined ? undefined : find(name, file, isAngled);
      if (name !== undefined && found === undefined && !isAngled && PATH.test(name))
        throw fault(`cannot find ${written}`);
      if (found === undefined && !PRAGMA_ONCE.test(line)) continue;
      // A comment may open or close on the line itself.
      const comment = lines[index].replace(/./g, (char, at) => (line[at] === ' ' ? char : ' ')).trim();
      const [, closing, opening] =
        /^((?:(?!\/\*).)*\*\/)?.*?(\/\*(?!.*\*\/).*)?$/.exec(comment.replace(/^\/\/.*/, '')) ?? [];
      joined.add([...lines.slice(done, index), closing ?? ''].join('\n'), file, done + 1);
      lines[index] = opening ?? '';
      done = opening === undefined ? index + 1 : index;
      if (found === undefined || (seen.has(found.file) && (isOnce || PRAGMA_ONCE.test(codeOf(found.text))))) continue;
      if (chain.includes(found.file)) {
        if (GUARD.test(codeOf(found.text))) continue;
        throw fault(
          `the includes form a cycle: ${[...chain.slice(chain.indexOf(found.file)), found.file].join(' -> ')}`,
        );
      }
      if (chain.length > MAX_INCLUDE_NESTING)
        throw fault(`includes nest deeper than the limit of ${MAX_INCLUDE_NESTING}`);
      if (++count > MAX_INCLUDES) throw fault(`there are more includes than the limit of ${MAX_INCLUDES}`);
      seen.add(found.file);
      add(found, [...chain, found.file]);
    }
    joined.add(lines.slice(done).join('\n'), file, done + 1);
  };
  add(shader, [shader.file]);
  return { joined, includes: [...seen].slice(1) };
}
