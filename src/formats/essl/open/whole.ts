/** Reads a file, with its prelude, as all that there is. */
import { BurnishError, Incomplete } from '../../../ir/error.ts';
import type { Module } from '../../../ir/module.ts';
import { Joined, withPlainLines } from '../../source/joined.ts';
import { type EsslReadOptions, readEssl } from '../reader/read.ts';
import { stageOf } from './stage.ts';
import { materialPrelude } from './three.ts';
import { statesVersion } from './tokens.ts';
import type { Stage } from './vocabulary.ts';

export interface WholeOptions extends Omit<EsslReadOptions, 'stage'> {
  readonly stage?: Stage;
  /** Its text, or `three`. */
  readonly prelude?: string;
}

/** `header` is more text that goes first. */
export function readWhole(text: string, options: WholeOptions, header = ''): Module {
  const { file, stage = stageOf(text, file) } = options;
  if (stage === undefined)
    throw new Incomplete('the stage is unknown: give one (--stage), or name the file like x.frag', undefined, file);
  if (options.prelude === 'three') return readMaterial(text, { ...options, stage });
  const read = (source: string): Module => {
    try {
      return readEssl(source, { assumesDevice: true, ...options, stage: stage === 'vert' ? 'Vertex' : 'Fragment' });
    } catch (error) {
      const place = error instanceof BurnishError ? error.place : undefined;
      const isInclude = place !== undefined && 'line' in place && /^\s*#\s*include\b/.test(place.text ?? '');
      throw isInclude ? new Incomplete('the text of this include is not known', place, file) : error;
    }
  };
  const prelude = withPlainLines(options.prelude ?? '');
  if (prelude === '' && header === '') return read(text);
  const [ownVersion, own] = atVersion(withPlainLines(text));
  const [preludeVersion, before] = atVersion(prelude);
  const joined = new Joined(file).add(ownVersion, file).add(preludeVersion, '<prelude>').add(header, file);
  joined.add(before, '<prelude>', preludeVersion.split('\n').length).add(own, file, ownVersion.split('\n').length);
  return joined.locating(() => read(joined.text));
}

/** As a `ShaderMaterial`, or else as a raw one of either version. The fault is that of the reading which got furthest. */
function readMaterial(text: string, options: WholeOptions & { stage: Stage }): Module {
  const preludes = statesVersion(text) ? [''] : [materialPrelude(text, options.stage), '', '#version 300 es\n'];
  const faults: BurnishError[] = [];
  for (const prelude of preludes) {
    try {
      return readWhole(text, { ...options, prelude });
    } catch (error) {
      if (!(error instanceof BurnishError)) throw error;
      faults.push(error);
    }
  }
  const lineOf = ({ place }: BurnishError): number => (place !== undefined && 'line' in place ? place.line : Infinity);
  throw faults.reduce((furthest, fault) => (lineOf(fault) > lineOf(furthest) ? fault : furthest));
}

/** The lines up to `#version`, and the rest. */
function atVersion(text: string): [string, string] {
  const version = /^[ \t]*#[ \t]*version\b.*\n?/m.exec(text);
  const end = version === null ? 0 : version.index + version[0].length;
  return [text.slice(0, end), text.slice(end)];
}
