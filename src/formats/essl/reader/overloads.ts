import type { EsslVersion, Precision } from '../../../ir/essl.ts';
import type { Type } from '../../../ir/types.ts';
import type { Extension } from '../extensions.ts';
import type { Context } from './context.ts';
import type { Build, Expression, Parameter } from './tree.ts';

/** Where something built in exists. By default, everywhere. */
export interface Availability {
  readonly version?: EsslVersion;
  readonly stage?: 'Vertex' | 'Fragment';
  readonly extension?: Extension;
}

/** One signature of a built-in function. */
export interface Overload extends Availability {
  readonly params: readonly Parameter[];
  readonly result: Type;
  readonly build: Build;
  /** By default, the highest among the arguments. */
  readonly precision?: Precision | 'first';
  /** It gives no constant expression, whatever its arguments. */
  readonly isRunTime?: boolean;
  /** The argument that must be a constant offset in texels. */
  readonly offset?: number;
}

export function takes(
  { params }: { readonly params: readonly Parameter[] },
  args: readonly Pick<Expression, 'type'>[],
): boolean {
  if (params.length !== args.length) return false;
  for (let i = 0; i < args.length; i++) if (params[i].type !== args[i].type) return false;
  return true;
}

/** But for its extension, whose lack deserves a message of its own. */
export function isAvailable({ version, stage }: Availability, cx: Context): boolean {
  return (version ?? cx.version) === cx.version && (stage ?? cx.options.stage) === cx.options.stage;
}
