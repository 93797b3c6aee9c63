import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseModule, printModule } from '../../../src/formats/text/index.ts';
import { floatType, I32, member, pointerTo, structOf } from '../../../src/ir/types.ts';
import { Flag } from '../../../src/ir/value.ts';
import { parse } from '../../support/rewrite.ts';

const fixture = readFileSync(new URL('version-1.bir', import.meta.url), 'utf8');

test('prints the version 1 fixture as it stands', () => {
  expect(printModule(parseModule(fixture))).toBe(fixture);
});

test('reads the version 1 fixture with the meaning that it had', () => {
  const module = parseModule(fixture);
  const [data, counter, n, twice, list, shared] = module.globals.instructions();
  expect(module).toMatchObject({ version: 0x10400, addressingModel: 'PhysicalStorageBuffer64', memoryModel: 'Vulkan' });
  expect([...module.capabilities]).toEqual(['Shader', 'Float16', 'Int64', 'RayQueryKHR']);
  expect(module.sources[0]).toEqual({ language: 2, version: 450, file: 'a b.comp', text: '#version 450\n// "é"\n' });
  expect([data.name, counter.name, shared.name]).toEqual(['data', 'data', 'a name']);
  expect(data.decorations[2].args[0]).toBe(counter);
  expect(module.entryPoints[0].decorations[0].args[0]).toBe(n);
  expect(shared.type.element.part(0).specLength).toBe(twice);
  const node = list.type.element;
  expect(node.part(0)).toBe(pointerTo('global', node, 16));
  expect(node.part(1)).not.toBe(node);
  expect(node.part(1).name).toBe('Node');
  const call = module.functions[0].body.first;
  expect(call.location).toEqual({ file: 'a b.comp', line: 3, column: 7 });
  expect(call.operands[1].data).toEqual([0x3f800000, 0x7fc00000, 0x7fc00001, 0xff800000]);
  expect(module.functions.map(({ name, hint }) => [name, hint])).toEqual([
    ['main', undefined],
    ['f', 'dont_inline'],
    ['g(f1;', 'inline'],
    [undefined, undefined],
  ]);
});

test('takes a byte order mark, CRLF and comments', () => {
  const windows = `\uFEFF${fixture.replaceAll('\n', ' // note\r\n')}`;
  expect(printModule(parseModule(windows))).toBe(fixture);
});

test('says nothing of what is default', () => {
  const module = parse('');
  expect(module.version).toBe(0x10500);
  expect(printModule(module)).toBe('burnish-ir 1\n');
});

test('keeps a capability list that does not start with Shader', () => {
  const module = parse('');
  module.capabilities.delete('Shader');
  module.capabilities.add('Geometry');
  expect([...parse(printModule(module)).capabilities]).toEqual(['Geometry']);
});

test('keeps every flag', () => {
  for (const flag of Object.values(Flag)) {
    const module = parse('%x = spec_constant 1');
    module.globals.first.flags = flag;
    expect(parse(printModule(module)).globals.first.flags).toBe(flag);
  }
});

test('keeps any name, however often it is given', () => {
  const awkward = fc.constantFrom('', '0', '#0', 'x#2', 'f32x4', 'array', 'at', 'fn', 'null', 'stride', '"', '\ud800');
  const property = fc.property(fc.oneof(awkward, fc.string({ unit: 'binary' })), (name) => {
    const module = parse(
      '%a = var private i32\n%b = spec_constant 1\nfn f(%c: i32) { call g(); return } fn g() { return }',
    );
    const holders = ({ globals, functions }) => [...globals.instructions(), ...functions, ...functions[0].params];
    module.globals.first.type = pointerTo('private', structOf([member(structOf([member(I32)], name), name)], name));
    module.globals.first.decorations = [{ kind: 'UserSemantic', args: [name] }];
    for (const holder of holders(module)) holder.name = name;

    const again = parse(printModule(module));
    const { type, decorations } = again.globals.first;
    const named = [...holders(again), type.element, type.element.members[0], type.element.part(0)];
    expect([...named.map((holder) => holder.name), decorations[0].args[0]]).toEqual(new Array(9).fill(name));
  });
  fc.assert(property, { seed: 1 });
});

test.each([16, 32, 64])('keeps the bits of any %i-bit float', (width) => {
  const edges = [0n, 1n, 1n << BigInt(width - 1), (1n << BigInt(width)) - 1n];
  const patterns = [...edges, ...fc.sample(fc.bigInt(0n, edges[3]), { seed: 1, numRuns: 300 })];
  for (const pattern of patterns) {
    const bits = width === 64 ? pattern : Number(pattern);
    const module = parse(`%x = spec_constant f${width}(0)`);
    module.globals.first.setOperand(0, module.constants.scalar(floatType(width), bits));
    expect(parse(printModule(module)).globals.first.operands[0].bits).toBe(bits);
  }
});

test('prints with or without names and locations', () => {
  const module = parse('%n = spec_constant 1\nfn f(%x: i32) -> i32 { %y = iadd %x, %n at "a":1:2\n return %y }');
  expect(printModule(module)).toContain('fn f(%x: i32) -> i32 {\n  %y = iadd %x, %n at "a":1:2\n  return %y\n}\n');
  expect(printModule(module, { valueNames: false, locations: false })).toMatch(
    /fn f\((%\d): i32\) -> i32 \{\n {2}(%\d) = iadd \1, %\w+\n {2}return \2\n\}\n/,
  );
});

test("takes each of SPIR-V's names for a stage, mode, decoration or built-in as the same", () => {
  const spelt = (vendor, primitive) => `burnish-ir 1
    %hit = var IncomingRayPayload${vendor} f32 @PerPrimitive${primitive}
    %far = var in f32 @BuiltIn(RayTmax${vendor})
    entry AnyHit${vendor} "main" main
    fn main() { return }`;
  const usual = printModule(parseModule(spelt('KHR', 'EXT')));
  expect(usual).not.toContain('NV');
  expect(printModule(parseModule(spelt('NV', 'NV')))).toBe(usual);
});
