import { afterAll, describe, expect, test } from 'vitest';
import { parseModule, printModule } from '../../../../src/formats/text/index.ts';
import { readWgsl } from '../../../../src/formats/wgsl/index.ts';
import { validate } from '../../../../src/ir/validate.ts';
import { closeDawn, expectValidWgsl } from '../../../support/dawn.ts';
import { VALID } from './valid.ts';

afterAll(closeDawn);

const textOf = (source, options?) => printModule(readWgsl(source, options));

test.each(Object.entries(VALID))('reads %s', async (_, source) => {
  await expectValidWgsl(source);
  const module = readWgsl(source);
  validate(module);
  const text = printModule(module, { valueNames: false });
  expect(printModule(parseModule(text), { valueNames: false })).toBe(text);
});

test('a BOM and CRLF change nothing', () => {
  const source = VALID['texture functions'];
  expect(textOf(`\ufeff${source.replaceAll('\n', '\r\n')}`)).toBe(textOf(source));
});

test('lays structs out by @align and @size', () => {
  const [{ type }] = readWgsl(`
    struct Inner { a: f32, @size(20) b: u32, c: vec3f }
    struct Outer { x: u32, @align(64) inner: array<Inner, 2>, m: mat3x2f, tail: array<vec3u> }
    @group(0) @binding(0) var<storage> data: Outer;`).variables();
  const offsets = ({ members }) => members.map(({ decorations }) => decorations[0].args[0]);
  expect(offsets(type.element)).toEqual([0, 64, 160, 192]);
  expect(offsets(type.element.part(1).element)).toEqual([0, 4, 32]);
  expect([1, 3].map((index) => type.element.part(index).stride)).toEqual([48, 16]);
});

test('gives each rule the mildest severity that it has anywhere', () => {
  const [{ decorations }] = readWgsl(VALID.diagnostics).entryPoints;
  expect(decorations.filter(({ kind }) => kind === 'WgslDiagnostic').map(({ args }) => args)).toEqual([
    ['off', 'derivative_uniformity'],
    ['off', 'vendor.rule'],
  ]);
});

describe('a shader with overrides and two entry points', () => {
  const source = `
    override late = early * 2; override early = 3; @id(1) override flag: bool;
    @group(0) @binding(0) var<storage, read_write> used: i32;
    @group(0) @binding(1) var<storage> named: i32;
    @group(0) @binding(2) var<uniform> other: i32;
    fn helper() { return; _ = &named; }
    @compute @workgroup_size(early) fn first() { helper(); if flag { used = late; } }
    @compute @workgroup_size(1) fn second() { used = other; }`;
  const names = (values) => values.map(({ name }) => name);

  test('lists what each uses statically, dead code included', () => {
    expect(readWgsl(source).entryPoints.map((entry) => names(entry.interface).sort())).toEqual([
      ['named', 'used'],
      ['other', 'used'],
    ]);
  });

  test('numbers the overrides in the order of the text, around those with an id', () => {
    const text = textOf(source);
    expect(text).toMatch(/%late = spec_constant.*@SpecId\(0\)/);
    expect(text).toMatch(/%flag = spec_constant.*@SpecId\(1\).*@WgslNumbered.*@WgslRequired/);
    expect(text).toMatch(/%early = spec_constant.*@SpecId\(2\)/);
  });

  test('takes values by name and by id', () => {
    const text = textOf(source, { overrides: { early: '4', 1: true } });
    expect(text).toMatch(/%late = spec_constant\S* 8 /);
    expect(text).toContain('@LocalSize(4, 1, 1)');
    expect(text).not.toMatch(/%early|%flag/);
  });

  test('keeps one entry point', () => {
    const module = readWgsl(source, { entry: 'second' });
    validate(module);
    expect([module.entryPoints, module.functions, module.variables()].map(names)).toEqual([
      ['second'],
      ['second'],
      ['used', 'other'],
    ]);
  });

  test.each([
    [{ entry: 'third' }, "there is no entry point 'third': the shader has 'first', 'second'"],
    [{ overrides: { erly: 1 } }, "there is no override 'erly'"],
    [{ overrides: { early: 1.5 } }, "the override 'early' is i32, and cannot be '1.5'"],
    [{ overrides: { early: 0 } }, 'a workgroup size is'],
    [{ overrides: { flag: 'yes' } }, "the override 'flag' is bool, and cannot be 'yes'"],
  ])('refuses %j', (options, message) => {
    expect(() => readWgsl(source, options)).toThrow(message);
  });
});
