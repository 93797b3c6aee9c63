import { expectRewrite, expectUnchanged } from '../../support/rewrite.ts';

/** Checks on straight-line bodies, written with `;` between instructions, of one function. */
export function bodiesOf(step, params, prelude = '', usual?) {
  const text = (type, body) => `${prelude}\nfn f(${params}) -> ${type} {\n${body.replaceAll(';', '\n')}\n}`;
  return {
    rewrites: (type, before, after, settings = usual) =>
      expectRewrite(step, { before: text(type, before), after: text(type, after), settings }),
    keeps: (type, body, settings = usual) => expectUnchanged(step, text(type, body), settings),
  };
}
