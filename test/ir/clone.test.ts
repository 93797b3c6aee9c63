import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { printModule } from '../../src/formats/text/index.ts';
import { Cloner, cloneModule } from '../../src/ir/clone.ts';
import { validate } from '../../src/ir/validate.ts';
import { canonical, parse } from '../support/rewrite.ts';

describe('Cloner', () => {
  test('gives a copied construct its own values and jumps, and shares the rest', () => {
    const loop = (n) => `
      %r${n} = loop (%i${n} = %x) {
        switch %i${n} {
          case 0 { fallthrough %x }
          default (%in${n} = 1) { if %c { break %in${n} } leave }
        }
        continue %i${n}
      } continuing (%k${n}) { repeat_if %c (%k${n}) else (%x) }`;
    const program = (body) => `fn f(%c: bool, %x: i32) -> i32 { ${body} \n return %r1 }`;
    const module = parse(program(loop(1)));
    const { body } = module.functions[0];
    body.insert(new Cloner().instruction(body.first), body.last);
    validate(module);
    expect(canonical(module)).toBe(canonical(parse(program(loop(1) + loop(2)))));
  });

  test('replaces values mapped beforehand, and keeps the target of a jump out of the copy', () => {
    const program = (body) => `fn f(%a: bool, %b: bool) { loop { ${body} \n continue } continuing { repeat } return }`;
    const module = parse(program('if %a { break }'));
    const [{ body, params }] = module.functions;
    const [loopBody] = body.first.regions;
    const cloner = new Cloner();
    cloner.values.set(params[0], params[1]);
    loopBody.insert(cloner.instruction(loopBody.first), loopBody.last);
    validate(module);
    expect(canonical(module)).toBe(canonical(parse(program('if %a { break } if %b { break }'))));
  });
});

describe('cloneModule', () => {
  const fixture = readFileSync(new URL('../formats/text/version-1.bir', import.meta.url), 'utf8');

  test('copies everything, and leaves nothing that leads back to the original', () => {
    const original = parse(fixture);
    const copy = cloneModule(original);
    validate(original);
    for (const func of original.functions) func.body.removeFrom(func.body.first);
    original.globals.removeFrom(original.globals.first);
    original.capabilities.clear();
    original.sources.pop();
    original.entryPoints[0].interface.pop();
    validate(copy);
    expect(printModule(copy)).toBe(fixture);
  });

  test('remakes only the types that name a global, with their constants and params', () => {
    const original = parse(`
      struct Plain { x: f32 }
      struct Ring { next: ptr<global, Ring>, items: array<f32, %n> }
      %n = spec_constant 2
      %plain = var private Plain
      fn f(%c: bool, %ring: Ring) -> Ring {
        %r = loop (%k = null(Ring)) { if %c { break %k } continue } continuing { repeat %ring }
        return %r
      }`);
    const copy = cloneModule(original);
    validate(copy);
    expect(printModule(copy)).toBe(printModule(original));
    expect(copy.variables()[0].type).toBe(original.variables()[0].type);
    const ring = copy.functions[0].returnType;
    expect(ring.part(0).element).toBe(ring);
    expect(ring.part(1).specLength).toBe(copy.globals.first);
  });
});
