import { expect, test } from 'vitest';
import { formatFor, guessLanguage } from '../../playground/session/languages.ts';
import { edited } from '../../playground/session/session.ts';

test.each([
  ['fn helper() {} // void main()', 'wgsl'],
  ['burnish-ir 1\nfn main() { return }', 'bir'],
  ['attribute vec2 p;\nvoid mian() {}', 'vert'],
  ['#version 450\nvoid main() { id = gl_VertexIndex; }', 'vert'],
  ['#version 450\n// gl_Position, local_size_x\nvoid main() {}', 'frag'],
  ['#version 450\nlayout(local_size_x = 1) in;', 'comp'],
  ['precision highp float; vodi main() {}', 'frag'],
  ['float x = 1.0;', undefined],
  ['', undefined],
])('%j looks like %s', (text, language) => {
  expect(guessLanguage(text)).toBe(language);
});

test('a stage that the user chose stands until the text shows another', () => {
  const source = { name: 'a', language: 'comp', content: 'void main() {}' };
  expect(edited(source, 'void main() { x; }').language).toBe('comp');
  expect(edited(source, 'vod main() {}').language).toBe('comp');
  expect(edited(source, 'void main() { gl_Position; }').language).toBe('vert');
});

test('GLSL as the format gives way to a source that cannot have it', () => {
  expect(formatFor({ language: 'wgsl', content: '' }, 'minifiedGlsl')).toBe('minified');
  expect(formatFor({ language: 'frag', content: '#version 450' }, 'glsl')).toBe('spirv');
  expect(formatFor({ language: 'frag', content: '' }, 'minifiedGlsl')).toBe('minifiedGlsl');
});
