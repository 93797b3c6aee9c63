/** Reads a WebGL shader, and refuses what browsers do. `ir/essl.ts` says how it stands in the IR. */
import { type Decoration, decoration, hasDecoration } from '../../../ir/decorations.ts';
import { ESSL_DIALECT } from '../../../ir/dialect.ts';
import { Incomplete } from '../../../ir/error.ts';
import { Essl, esslFeatures } from '../../../ir/essl.ts';
import { checkExtents } from '../../../ir/extent.ts';
import { checkSize, MAX_SOURCE_BYTES } from '../../../ir/limits.ts';
import type { Module } from '../../../ir/module.ts';
import { Flag } from '../../../ir/value.ts';
import { walkModule } from '../../../ir/walk.ts';
import { Fault, fail, Lack, located } from '../../source/fault.ts';
import { Context, type EsslReadOptions } from './context.ts';
import { parseDeclarators, parseHead } from './declarations.ts';
import { checkCalls, parseFunction } from './functions.ts';
import { generate } from './generate/module.ts';
import { addInvariance } from './interface.ts';
import type { UserFunction } from './tree.ts';

export { DeviceDependent, type EsslReadOptions } from './context.ts';

/** For SPIR-V made from it. This is Vulkan 1.1's, which has multiview and draw parameters in its core. */
const SPIRV_1_3 = 0x10300;

export function readEssl(source: string, options: EsslReadOptions): Module {
  checkSize('the GLSL', source.length, MAX_SOURCE_BYTES, options.file);
  return located(source, options.file, (text) => {
    try {
      return readShader(new Context(text, options));
    } catch (thrown) {
      throw thrown instanceof Lack ? new Fault(thrown.at, thrown.message, Incomplete) : thrown;
    }
  });
}

function readShader(cx: Context): Module {
  const main = parseShader(cx);
  const { module } = cx;
  module.version = SPIRV_1_3;
  module.dialect = ESSL_DIALECT;
  module.features = esslFeatures(cx.version);
  const decorations = modesOf(cx);
  module.entryPoints.push({ stage: cx.options.stage, name: 'main', decorations, ...generate(cx, main) });
  if (hasDecoration({ decorations }, Essl.NoHighp)) relaxAll(module);
  checkExtents(module);
  return module;
}

/** What has no precision of its own, and `gl_FragCoord`, then count as `mediump` too. */
function relaxAll(module: Module): void {
  walkModule(module, (inst) => {
    if (inst.op.evaluator !== undefined) inst.flags |= Flag.Relaxed;
  });
}

function parseShader(cx: Context): UserFunction {
  while (cx.token.kind !== 'end') {
    const head = parseHead(cx);
    if (head === undefined) continue;
    if (cx.token.kind === 'name' && cx.peek().text === '(') parseFunction(cx, head);
    else parseDeclarators(cx, head, cx.prologue);
  }
  checkCalls(cx.functions);
  const main = cx.functions.find(({ name, body }) => name === 'main' && body !== undefined);
  if (main === undefined) throw new Lack(cx.token.at, "the shader has no 'main'");

  const invariantAll = cx.preprocessor.pragmas.get('STDGL invariant(all)');
  if (invariantAll !== undefined && cx.isFragment && cx.version === 300)
    fail(invariantAll.at, 'a fragment shader cannot make all its outputs invariant');
  if (invariantAll !== undefined && !cx.isFragment)
    cx.globals.filter(({ mode }) => mode === 'out').forEach(addInvariance);
  return main;
}

function modesOf({ version, preprocessor, modes, isFragment, saysHighp, isBeyondWebgl1 }: Context): Decoration[] {
  return [
    decoration(Essl.Version, version),
    ...preprocessor.extensions.map((directive) => decoration(Essl.Extension, ...directive)),
    ...[...preprocessor.pragmas.keys()].map((text) => decoration(Essl.Pragma, text)),
    ...modes,
    ...(version === 100 && isFragment && !saysHighp ? [decoration(Essl.NoHighp)] : []),
    ...(isBeyondWebgl1 ? [decoration(Essl.Unlimited)] : []),
  ];
}
