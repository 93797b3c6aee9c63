/** All that the user has chosen: what an example sets up, and what a link carries. */
import type { FloatMode } from '../../src/index.ts';
import { guessLanguage, isGlsl, type Language, type OutputFormat, usualOutput } from './languages.ts';

export interface Source {
  /** The file's name without its extension. */
  readonly name: string;
  readonly language: Language;
  /** Bytes for SPIR-V. */
  readonly content: string | Uint8Array;
}

export interface Settings {
  readonly pipeline: '-O' | '-Os' | 'list';
  readonly passList: string;
  /** Empty for none. A target brings its own pipeline, and its output is IR. */
  readonly target: string;
  readonly floatMode: FloatMode;
  readonly output: OutputFormat;
}

/** A run of a pass. Unlike a position in the pipeline, this still means the same after an edit. */
export interface Focus {
  readonly pass: string;
  /** Among the runs of that pass that changed the shader, from 0. */
  readonly run: number;
}

export interface Job {
  readonly source: Source;
  readonly settings: Settings;
}

export interface Session extends Job {
  readonly focus: Focus;
}

export const DEFAULT_SETTINGS: Settings = {
  pipeline: '-O',
  passList: 'inline,loop(vars-to-ssa,copy-prop,cse,dce)',
  target: '',
  floatMode: 'default',
  output: 'wgsl',
};

/** A shader in another language also brings that language's output. */
export function withSource(session: Session, source: Source): Session {
  const output = usualOutput(source);
  const isSameKind = output === usualOutput(session.source);
  return { ...session, source, settings: isSameKind ? session.settings : { ...session.settings, output } };
}

/** Follows a paste of another language, but leaves the stage of GLSL to the user. */
export function withText(session: Session, content: string): Session {
  const { source } = session;
  const guess = guessLanguage(content) ?? source.language;
  const isNews = guess !== guessLanguage(String(source.content)) && !(isGlsl(guess) && isGlsl(source.language));
  return withSource(session, { ...source, content, language: isNews ? guess : source.language });
}
