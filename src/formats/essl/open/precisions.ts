/**
 * The default precisions of an open text. Where it states none, or one under a condition, the engine or the device chooses.
 *
 * For floats, `highp` stands in for that choice. What the writer leaves unqualified then gets it, as the source's variables did.
 * That is right unless a value is `highp` for another reason, so code that has one is left alone.
 *
 * Samplers, integers and `gl_FragColor` are told at their lowest, so the writer keeps each variable that raises them. They
 * may be higher, so a variable that the writer makes for one gets the default.
 */
import type { EsslVersion, Precision } from '../../../ir/essl.ts';
import type { Declaration } from './names.ts';
import type { Outline } from './outline.ts';
import type { Tokens } from './tokens.ts';
import { type Stage, samplersOf } from './vocabulary.ts';

const ALWAYS_HIGH = /^(highp|gl_FragCoord|gl_DepthRange|gl_(Vertex|Instance)ID|u?intBitsToFloat|unpack\w+)$/;
const LOW = /^(lowp|mediump)$/;

export class Precisions {
  /** Every function has the same, and a new variable needs no qualifier. */
  readonly areSteady: boolean;
  /** The statements, each with its place. */
  readonly statements: { readonly at: number; readonly tokens: Tokens }[] = [];
  private readonly stage: Stage | undefined;
  private readonly version: EsslVersion | undefined;
  private readonly stated = new Map<string, Precision>();
  private isFloatCertain: boolean;

  constructor(outline: Outline, stage: Stage | undefined, version: EsslVersion | undefined, isFinal: boolean) {
    const { tokens, globals, unknown } = outline;
    const own = globals.filter(({ kind }) => kind === 'precision');
    const firstBody = globals.find(({ lists }) => lists.length > 0)?.start ?? 0;
    const isSame = tokens.lastIndexOf('precision') <= firstBody && !own.some(({ start }) => unknown[start + 2]);
    this.stage = stage;
    this.version = version;
    this.isFloatCertain = isFinal;
    for (const { start, guard } of own) {
      const type = tokens[start + 2];
      const isCertain = guard.size === 0 && !unknown[start + 1];
      const precision = isCertain ? (tokens[start + 1] as Precision) : this.standIn(type);
      if (type === 'float') this.isFloatCertain = isCertain;
      this.stated.set(type, precision);
      this.statements.push({ at: start, tokens: ['precision', precision, type, ';'] });
    }
    this.areSteady = isSame && (stage === 'vert' || this.stated.has('float') || reliesOnDefault(outline));
  }

  /** What goes before all else. */
  preamble(version: EsslVersion): string[] {
    return [...this.initial(version)].flatMap(([type, precision]) => ['precision', precision, type, ';']);
  }

  /** In the functions, by type. */
  defaults(version: EsslVersion): Map<string, Precision> {
    return new Map([...this.initial(version), ...this.stated]);
  }

  /** Whether this token brings in a precision that may be higher than the default. */
  mayExceed(token: string): boolean {
    // It is `mediump` in the older version only.
    if (token === 'gl_FragCoord' && this.version === undefined && this.stated.get('float') !== 'highp') return true;
    return !this.isFloatCertain && ALWAYS_HIGH.test(token);
  }

  /** The optimized tokens without the qualifiers that only a stand-in called for. Undefined if a device may lack one. */
  adjusted(optimized: Tokens, sourceHas: (token: string) => boolean): Tokens | undefined {
    const hasHighp = this.stage === 'vert' || (this.isFloatCertain && this.stated.get('float') === 'highp');
    if (!hasHighp && optimized.includes('highp') && !sourceHas('highp')) return undefined;
    const asksForLow =
      sourceHas('lowp') || sourceHas('mediump') || [this.stated.get('float'), this.stated.get('int')].includes('lowp');
    return asksForLow ? optimized : optimized.filter((token) => !LOW.test(token));
  }

  private initial(version: EsslVersion): Map<string, Precision> {
    // What is declared before the text's own statement, as in a prelude, is at least as precise.
    const float = this.stated.get('float') ?? 'highp';
    return new Map([
      ['float', float],
      ...['int', ...samplersOf(version)].map((type) => [type, this.standIn(type)] as const),
    ]);
  }

  private standIn(type: string): Precision {
    if (type === 'int') return this.stage === 'vert' ? 'highp' : 'mediump';
    return type === 'float' ? 'highp' : 'lowp';
  }
}

/** A fragment shader that declares no float without a qualifier may have no default at all. */
function reliesOnDefault({ tokens, bindings }: Outline): boolean {
  const relies = ({ head, guard }: Declaration): boolean => {
    const words = tokens.slice(head.start, head.end).join(' ');
    return guard.size === 0 && /\b(float|vec\d|mat\d)\b/.test(words) && !/\b(low|medium|high)p\b/.test(words);
  };
  return [...new Set(bindings)].some((binding) => binding?.declarations.some(relies));
}
