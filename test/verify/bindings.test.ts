import { expect, test } from 'vitest';
import { verify } from '../../src/index.ts';

test("WGSL's buffers are never taken to be the same memory", () => {
  const shader = (body) => `
    @group(0) @binding(0) var<storage> given: u32;
    @group(0) @binding(1) var<storage, read_write> made: vec2u;
    @compute @workgroup_size(1) fn main() { ${body} }`;
  const [early, late] = ['let x = given; made.x = 7u; made.y = x;', 'made.x = 7u; made.y = given;'].map(shader);
  expect(verify(early, late, { beforeFile: 'a.wgsl', afterFile: 'b.wgsl' }).kind).toBe('same');
});

test('a WebGL block is known by its name, and not by its instance', () => {
  const shader = (instance) => `#version 300 es
    uniform Camera { vec4 eye; } ${instance};
    void main() { gl_Position = ${instance}.eye; }`;
  expect(verify(shader('camera'), shader('c'), { beforeFile: 'a.vert', afterFile: 'b.vert' }).kind).toBe('same');
});
