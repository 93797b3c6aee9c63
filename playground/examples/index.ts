/** Each example opens at the pass that it shows off. */
import type { Language } from '../session/languages.ts';
import { DEFAULT_SETTINGS, type Session, type Settings } from '../session/session.ts';

export interface Example {
  readonly title: string;
  readonly session: Session;
}

const TEXTS = import.meta.glob<string>('./*.{wgsl,vert,frag}', { query: '?raw', import: 'default', eager: true });

export const EXAMPLES: readonly Example[] = [
  example('Tone mapping', 'tonemap.wgsl', 'vectorize'),
  example('Lighting', 'lighting.wgsl', 'inline'),
  example('Gaussian', 'gaussian.wgsl', 'loop-unroll'),
  example('Particles', 'particles.wgsl', 'gcm'),
  example('Cel shading', 'cel.frag', 'peephole-select'),
  example('WebGL plasma', 'plasma.frag', 'inline'),
  example('Transform', 'transform.vert', 'matrix-products', 'relaxed'),
];

/** Whether it is one as it comes, at whichever pass. */
export function isExample({ source, settings }: Session): boolean {
  const names = Object.keys(settings) as (keyof Settings)[];
  return EXAMPLES.some(
    ({ session }) =>
      session.source.content === source.content && names.every((name) => session.settings[name] === settings[name]),
  );
}

function example(title: string, file: string, pass: string, floatMode = DEFAULT_SETTINGS.floatMode): Example {
  const [name, language] = file.split('.') as [string, Language];
  const source = { name, language, content: TEXTS[`./${file}`] };
  return { title, session: { source, settings: { ...DEFAULT_SETTINGS, floatMode }, focus: { pass, run: 0 } } };
}
