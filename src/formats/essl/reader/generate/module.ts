import { decoration } from '../../../../ir/decorations.ts';
import { Essl } from '../../../../ir/essl.ts';
import type { EntryPoint } from '../../../../ir/module.ts';
import { isStageIo } from '../../../../ir/types.ts';
import type { Context } from '../context.ts';
import type { Statement, UserFunction } from '../tree.ts';
import { flagsOf } from './expressions.ts';
import { FunctionGenerator } from './statements.ts';

/** Fills the module with every global, and the functions that `main` reaches. */
export function generate(cx: Context, main: UserFunction): Pick<EntryPoint, 'func' | 'interface'> {
  const { module } = cx;
  const generator = new FunctionGenerator(module, cx.locations);
  for (const source of cx.globals) {
    const { mode, type, name, precision, initial, decorations } = source;
    // A shader may make both `gl_FragColor` and `gl_FragData` invariant, but has only the one that it uses.
    if (/^gl_.*Frag(Color|Data)/.test(name) && !cx.usedBuiltIns.has(source)) continue;
    const variable = generator.builder.variable(mode, type, name || undefined);
    variable.flags = flagsOf(precision);
    variable.decorations =
      precision === undefined || mode === 'private'
        ? decorations
        : [...decorations, decoration(Essl.Precision, precision)];
    if (initial !== undefined) variable.setOperands([initial]);
    generator.bind(source, variable);
  }
  const func = generator.funcOf(main);
  for (const source of generator.funcs.keys()) {
    const body = source.body as Statement[];
    generator.fill(source, source === main ? [...cx.prologue, ...body] : body);
  }
  module.functions = cx.functions.flatMap((source) => generator.funcs.get(source) ?? []);
  return { func, interface: module.variables().filter(({ type }) => isStageIo(type.mode)) };
}
