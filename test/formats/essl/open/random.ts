/** Random shaders with conditionals, macros and chunks anywhere. Few names are used, so that they often hide each other. */
import { definitions, type Engine, NEWER } from './engines.ts';

const NAMES = ['a', 'b', 'c', 'd'];
const CHUNKS = {
  read: 'gl_FragColor.z += a * K;',
  hide: 'float e = b; b = e + one(c);',
  change: '#undef K\n#define K 0.75',
};

export const ENGINES: Engine[] = [...definitions(['A', 'B']), ...definitions(['A'], NEWER)].map(
  ({ before }, index) => ({
    before: `${before}#define LATE ${['b', 'one(a)', 'K'][index % 3]}\n`,
    chunks: CHUNKS,
  }),
);

export function randomShader(seed: number) {
  let state = seed * 2654435761 + 1;
  const below = (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 12) % count;
  };
  const pick = (items) => items[below(items.length)];
  const isOpen = seed % 3 === 0;
  const value = (calls, depth = 2) => {
    if (depth === 0)
      return pick([
        ...NAMES,
        ...NAMES,
        'uv.x',
        'uv.y',
        'K',
        'C',
        '0.5',
        '2.0',
        isOpen && below(4) === 0 ? 'LATE' : '1.0',
      ]);
    const inner = () => value(calls, below(depth));
    return pick([
      () => `(${inner()} ${pick(['+', '-', '*'])} ${inner()})`,
      () => `min(${inner()}, ${inner()})`,
      () => `${pick(calls)}(${inner()})`,
    ])();
  };
  const statements = (place, declared: Set<string>, depth) =>
    Array.from({ length: 1 + below(4) }, () => {
      const block = (inner = place, names = []) => `{\n${statements(inner, new Set(names), depth - 1)}\n}`;
      const arm = () => statements(place, declared, depth - 1);
      const number = () => value(place.calls);
      const test = () => `${number()} < ${number()}`;
      const simple = [
        () => `${pick(NAMES)} ${pick(['=', '+=', '*='])} ${number()};`,
        () => `gl_FragColor.${pick(['x', 'y'])} += ${pick(NAMES)};`,
        () => `swap(${pick(NAMES)}, ${number()});`,
        () => {
          const name = pick(NAMES);
          return `${declared.has(name) ? '' : declared.add(name) && 'float '}${name} = ${number()};`;
        },
        () => `if (${test()}) ${pick(place.exits).replace('?', number())}`,
      ];
      const nested = [
        () => `if (${test()}) ${block()} else ${block()}`,
        () => `for (int i = 0; i < 2; i++) ${block({ ...place, exits: [...place.exits, 'break;', 'continue;'] })}`,
        () =>
          `#if${pick(['def A', 'ndef B', ' defined(A) || defined(B)'])}\n${arm()}\n${below(2) ? `#else\n${arm()}\n` : ''}#endif`,
        () => `#ifdef ${pick(['A', 'B'])}\n${arm()}\n#endif`,
        () =>
          isOpen
            ? `{\n#include <${pick(Object.keys(CHUNKS))}>\n${statements(place, new Set(), depth - 1)}\n}`
            : block(),
      ];
      return pick(depth > 0 && below(5) < 2 ? nested : simple)();
    }).join('\n');
  const helper = (name, calls) => {
    const parameter = pick(NAMES);
    return `float ${name}(float ${parameter}) {\n${statements({ calls, exits: ['return ?;'] }, new Set([parameter]), 1)}\nreturn ${value(calls)};\n}`;
  };
  const source = `varying vec2 uv;
#define K 0.25
const float C = 1.5;
float a, b = 0.5, c, d = 2.0;
float one(float x) { return x * 0.5 + 0.125; }
void swap(inout float x, float y) { x = y - x; }
${helper('two', ['one'])}
${helper('three', ['one', 'two'])}
void main() {
gl_FragColor = vec4(0.0);
a = uv.x; c = uv.y;
${statements({ calls: ['one', 'two', 'three'], exits: ['return;', 'discard;'] }, new Set(), 2)}
gl_FragColor.w = a + b + c + d;
}
`;
  return { source, options: seed % 2 === 0 ? { chunks: CHUNKS } : {} };
}
