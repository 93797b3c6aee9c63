/** All that the user has chosen: what an example sets up, and what a link or a draft carries. */
import type { FloatMode } from '../../src/index.ts';
import { formatFor, guessLanguage, type Language, type OutputChoice, type OutputFormat } from './languages.ts';

export interface Source {
  /** The file's name without its extension. */
  readonly name: string;
  readonly language: Language;
  /** Bytes for SPIR-V. */
  readonly content: string | Uint8Array;
}

export interface Settings<Output = OutputChoice> {
  readonly pipeline: '-O' | '-Os' | 'list';
  readonly passList: string;
  /** Empty for none. A target brings its own pipeline, and its output is IR. */
  readonly target: string;
  readonly floatMode: FloatMode;
  readonly output: Output;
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
  output: 'auto',
};

export function fileNameOf({ name, language }: Source): string {
  return `${name}.${language}`;
}

/** What the choices come to for this source. */
export function settingsFor({ source, settings }: Job): Settings<OutputFormat> {
  const pipeline = settings.output === 'smallest' ? '-Os' : settings.pipeline;
  return { ...settings, pipeline, output: formatFor(source, settings.output) };
}

/** The language follows an edit that changes what the text looks like. Until then, the user's own choice stands. */
export function edited(source: Source, content: string): Source {
  const guess = guessLanguage(content);
  const isNews = guess !== undefined && guess !== guessLanguage(String(source.content));
  return { ...source, content, language: isNews ? guess : source.language };
}

/** Text that takes the place of a whole shader inherits nothing that it shows for itself. */
export function pasted({ language }: Source, content: string): Source {
  return { name: 'shader', content, language: guessLanguage(content) ?? (language === 'spv' ? 'wgsl' : language) };
}
