import { Builder } from '../../src/ir/builder.ts';
import { Func, type Module } from '../../src/ir/module.ts';
import * as Op from '../../src/ir/ops/index.ts';
import { I32, pointerTo, VOID } from '../../src/ir/types.ts';
import type { Value } from '../../src/ir/value.ts';
import { alignAccesses } from './addresses.ts';
import type { Host } from './declarations.ts';
import { Dice } from './dice.ts';
import { report } from './memory.ts';
import { place } from './places.ts';
import { Scope } from './scope.ts';
import { BodyGenerator, type Callee } from './statements.ts';
import { randomWorld } from './world.ts';

/** A valid program that ends, and does nothing undefined, whatever its inputs are. */
export function randomProgram(seed: number, host: Host = 'vulkan'): Module {
  const dice = new Dice(seed);
  const world = randomWorld(dice, host);
  const { module, globals } = world;
  const [main] = module.functions;
  const declared = (names: string): Value[] => names.split(' ').flatMap((name) => globals[name] ?? []);
  const pointers = declared('apart uniforms data alias camera shade material lane gl_VertexID');
  const { count = module.constants.i32(3), enabled = module.constants.bool(true), uniforms } = globals;
  const outermost = new Scope(world, dice, module.globals, [enabled, count], pointers);

  const privates = dice.several(0, 2, () => outermost.offer(new Builder(module).variable('private', outermost.type())));
  const callees: Callee[] = [];
  dice.several(0, 3, (index) => {
    const func = randomSignature(outermost, `helper${index}`);
    const generator = new BodyGenerator(func, [...callees], 1 + dice.below(8), false);
    generator.fill(outermost.nested(func.body));
    module.functions.push(func);
    callees.push(generator);
  });

  main.body.removeFrom(main.body.first);
  const scope = outermost.nested(main.body);
  const initialize = (variable: Value): Value => scope.builder.store(variable, scope.constant(variable.type.element));
  declared('ints floats').forEach(initialize);
  for (const output of declared('color gl_Position')) initialize(scope.offer(output));
  // WebGPU binds only what a shader uses.
  if (host === 'driver')
    for (const buffer of pointers) report(scope, scope.builder.load(place(scope, I32, (root) => root === buffer)));
  for (const variable of privates) {
    if (dice.chance(0.5)) initialize(variable);
    else variable.appendOperand(scope.constant(variable.type.element));
  }
  scope.emit(Op.Load, scope.builder.access(uniforms, [module.constants.i32(0), module.constants.i32(dice.below(4))]));
  new BodyGenerator(main, callees, 3 + dice.below(20), true).fill(scope);
  module.entryPoints[0].interface = module.variables().filter(({ type }) => type.mode === 'in' || type.mode === 'out');
  alignAccesses(module);
  return module;
}

function randomSignature(scope: Scope, name: string): Func {
  const { dice } = scope;
  const func = new Func(name, dice.chance(0.3) ? VOID : scope.type());
  dice.several(0, 3, () => func.entry.addParam(dice.chance(0.4) ? pointerTo('function', scope.type()) : scope.type()));
  if (dice.chance(0.25)) func.hint = 'dont_inline';
  return func;
}
