/** Refuses an open text only for a fault that no text before it could mend. */

import { BurnishError, Incomplete, Unmodelled } from '../../../ir/error.ts';
import type { EsslVersion } from '../../../ir/essl.ts';
import { codeOf } from '../../source/comments.ts';
import { extensionsOf } from '../extensions.ts';
import { typesOf } from '../types.ts';
import { type Settled, standsForText } from './settle.ts';
import { isName, opensConditional } from './tokens.ts';
import { isBuiltIn, olderSpellings, type Stage, samplersOf } from './vocabulary.ts';
import { readWhole, type WholeOptions } from './whole.ts';

export function checkOpen(text: string, settled: Settled, options: WholeOptions): void {
  const { tokens, version } = settled;
  const { stage } = options;
  const isOpen = (token: string): boolean => token[0] === '#' && (opensConditional(token) || standsForText(token));
  if (stage === undefined || !tokens.includes('main') || tokens.some(isOpen)) return;
  const faults: BurnishError[] = [];
  for (const each of version === undefined ? ([100, 300] as const) : [version]) {
    try {
      // The header has code, which no `#extension` may follow, and enables them all.
      const own = text.replace(/^[ \t]*#[ \t]*extension(?!.*multiview).*/gm, '');
      readWhole(own, { ...options, version: each, webgl1Limits: version !== undefined }, headerFor(each, stage));
      return;
    } catch (error) {
      if (!(error instanceof BurnishError)) throw error;
      if (error instanceof Incomplete || error instanceof Unmodelled) return;
      faults.push(error);
    }
  }
  const lines = faults.map(({ place, file }) => (file === options.file && place && 'line' in place ? place.line : 0));
  const isCertain =
    lines[0] > 0 && !/extension|#define/.test(faults[0].message) && lines.every((line) => line === lines[0]);
  if (isCertain && !hasForeignName(text, lines[0], settled)) throw faults[0];
}

/** What engines are known to put first. */
function headerFor(version: EsslVersion, stage: Stage): string {
  const lines = [
    ...extensionsOf(version).flatMap((name) => (/multiview/.test(name) ? [] : `#extension ${name} : enable`)),
    ...['float', ...samplersOf(version)].map((type) => `precision highp ${type};`),
  ];
  if (version === 100) return lines.join('\n');
  return [...lines, ...olderSpellings(stage), '#define gl_FragColor engine_colour', 'vec4 engine_colour;'].join('\n');
}

/** Whether that line, or the one before, has a name that the text does not seem to declare. It may be a macro. */
function hasForeignName(text: string, line: number, { tokens, prelude, macros }: Settled): boolean {
  const all = [...prelude, ...tokens];
  const structs = new Set(all.filter((_, at) => all[at - 1] === 'struct'));
  const isType = (word: string): boolean => structs.has(word) || typesOf(300).has(word);
  const declared = new Set([...structs, ...all.filter((_, at) => isType(all[at - 1]) && !isName(all[at + 1]))]);
  const lines = codeOf(text).split(/\r\n?|\n/);
  const near = lines
    .slice(0, line)
    .filter((own) => !/^\s*(#|$)/.test(own))
    .slice(-2);
  const names = near.join('\n').match(/(?<![\w.])[a-z_]\w*/gi) ?? [];
  return names.some((name) => !declared.has(name) && !macros.has(name) && !isBuiltIn(name));
}
