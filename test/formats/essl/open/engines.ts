/** Stands in for an engine: it puts text around a shader, before and after Burnish, and compares what the two do. */
import { expect } from 'vitest';
import { optimize, verify } from '../../../../src/index.ts';

export interface Engine {
  readonly before?: string;
  readonly after?: string;
  readonly chunks?: Record<string, string>;
}

export const OLDER = 'precision highp float;\n';
export const NEWER = `#version 300 es
#define varying in
#define texture2D texture
#define gl_FragColor engineColour
precision highp float;
out vec4 engineColour;
`;

/** One for each set of these macros. */
export function definitions(names: string[], before = OLDER): Engine[] {
  return Array.from({ length: 2 ** names.length }, (_, bits) => ({
    before: before + names.map((name, index) => ((bits >> index) & 1 ? `#define ${name}\n` : '')).join(''),
  }));
}

function completed(text: string, { before = OLDER, after = '', chunks = {} }: Engine): string {
  return before + text.replace(/^[ \t]*#include +<(\w+)>/gm, (_, name) => chunks[name]) + after;
}

/** Gives the minified result. */
export function expectSameUnder(engines: Engine[], source: string, options = {}) {
  const results = [{ passes: '-Os', minify: true }, {}].map((how) =>
    optimize(source, { stage: 'frag', ...how, ...options }),
  );
  for (const { output } of results) {
    for (const engine of engines) {
      const [before, after] = [source, output].map((text) => completed(text, engine));
      expect(verify(before, after, { stage: 'frag', minCoverage: 0 }), after).toMatchObject({ kind: 'same' });
    }
  }
  return results[0];
}
