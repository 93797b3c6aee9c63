/**
 * Reads run files, Burnish's and those of Mesa's shader-db, with whatever metrics they carry.
 *
 *     a.frag - FS shader: 41 inst, 0 loops, 0:0 spills:fills, scheduled with mode top-down
 *     a.frag - Shader Stats: SGPRS: 16 VGPRS: 8 Code Size: 100 Max Waves: 10 (PS, W64)
 *
 * Any other line is a driver's chatter. A run can have a million figures, so they are kept in
 * one array, and a line whose fields are those of a recent one is read from its bytes.
 */

import { BurnishError } from '../ir/error.ts';
import { MAX_RUN_CELLS, MAX_RUN_METRICS } from '../ir/limits.ts';
import { Keys, SEPARATOR } from './keys.ts';
import {
  afterBlanks,
  endOfKey,
  FIELDS_MARK,
  matchFields,
  NO_MATCH,
  SLOT,
  type Template,
  type Text,
  templateOf,
} from './line-shape.ts';
import { DRIVER_MARK, ESTIMATES_MARK, escaped, RUN_VERSION, VERSION_MARK } from './write-run.ts';

/** A row for each statistics line, in the order of the file. */
export interface Run {
  readonly keys: Keys;
  /** Each row's key. Of two rows with one key the later counts, as in shader-db. */
  readonly rows: readonly number[];
  readonly layouts: readonly Layout[];
  /** The numbers of all the rows, one row after the other. */
  readonly figures: Float64Array;
  readonly metrics: readonly string[];
  /** The target whose model gave the figures. */
  readonly estimatedFor: string | undefined;
  /** The real driver that gave them. */
  readonly compiledBy: string | undefined;
  /** What shader-db's threads say that they took. */
  readonly seconds: number | undefined;
}

/** For each number of a row, the index of its metric, or `REMARK`. */
export type Layout = readonly number[];

/** For a number that is no figure, as in `Promoted 0 constants`. */
export const REMARK = -1;

export interface RunOptions {
  readonly file?: string;
  /** Runs that are to be paired share theirs. */
  readonly keys?: Keys;
}

const RADEONSI_MARK = ' - Shader Stats: ';
const FIELD = /^(\d+(?:\.\d+)?(?:e[+-]?\d+)?(?::\d+)*)\s+(\S.*?)[.,]?$/;
/** Words with no figure match too, or a long run of them would be tried from each letter. */
const RADEONSI_FIELD = /([A-Za-z][A-Za-z ]*)(?:: (\d+))?/g;
const THREAD_TIME = /Thread \S+ took (\d+(?:\.\d+)?) seconds/;
const ESCAPE = '\x1b';
const COLOUR_CODE = new RegExp(`${ESCAPE}\\[[\\d;]*[mK]`, 'g');
const REPORTED_NAMES = new Map([
  ['inst', 'instructions'],
  ['PatchOutputs', 'Patch Outputs'],
]);
const NEWLINE = 0x0a;
/** Some drivers' stages and remarks take turns. */
const RECENT_SHAPES = 8;

/** Takes text, or bytes of which `isPlain` holds. */
export function readRun(input: string | Uint8Array, { file, keys = new Keys() }: RunOptions = {}): Run {
  const { buffer, byteOffset, length } =
    typeof input === 'string' ? new TextEncoder().encode(plainLines(input)) : input;
  // A subclass, such as Node's `Buffer`, would be a second type in the hot loops.
  const bytes = new Uint8Array(buffer, byteOffset, length);
  const text = { bytes, words: new DataView(buffer, byteOffset, length) };
  const reader = new RunReader(file, keys, bytes.length);
  const decoder = new TextDecoder();
  for (let start = 0, number = 1; start < bytes.length; number++) {
    start = afterBlanks(bytes, start);
    let end = reader.readAsBefore(text, start);
    if (end === NO_MATCH) {
      end = bytes.indexOf(NEWLINE, start);
      if (end < 0) end = bytes.length;
      if (end > start) reader.read(decoder.decode(bytes.subarray(start, end)).trimEnd(), number);
    }
    start = end + 1;
  }
  if (reader.rows.length * reader.metrics.length > MAX_RUN_CELLS)
    throw new BurnishError(`shaders times metrics come to more than the limit of ${MAX_RUN_CELLS}`, undefined, file);
  if (reader.rows.length > 0) return reader;
  throw new BurnishError("no statistics line, such as 'a.spv - FS shader: 41 inst, 0 loops'", undefined, file);
}

/** Each shader's figures by metric, for a run of no great size. */
export function figuresByKey({ keys, rows, layouts, figures, metrics }: Run): Map<string, Record<string, number>> {
  let at = 0;
  const named = (layout: Layout): [string, number][] => layout.map((metric) => [metrics[metric], figures[at++]]);
  const fields = layouts.map((layout) => named(layout).filter(([name]) => name !== undefined));
  return new Map(rows.map((key, row) => [keys.textOf(key), Object.fromEntries(fields[row])]));
}

export function metricNamed(name: string): string {
  return REPORTED_NAMES.get(name) ?? name;
}

interface Shape {
  readonly template: Template;
  readonly layout: Layout;
}

interface Figure {
  readonly metric: number;
  readonly value: number;
}

class RunReader implements Run {
  readonly keys: Keys;
  readonly rows: number[] = [];
  readonly layouts: Layout[] = [];
  readonly metrics: string[] = [];
  figures: Float64Array;
  estimatedFor: string | undefined = undefined;
  compiledBy: string | undefined = undefined;
  seconds: number | undefined = undefined;
  private readonly file: string | undefined;
  private readonly encoder = new TextEncoder();
  private readonly metricIndices = new Map<string, number>();
  /** How many of radeonsi's lines each file and stage has had. */
  private readonly repeats = new Map<string, number>();
  /** The latest first. */
  private shapes: Shape[] = [];
  private figureCount = 0;
  private lineNumber = 0;

  constructor(file: string | undefined, keys: Keys, length: number) {
    this.file = file;
    this.keys = keys;
    // Usually enough, and pages that are never touched cost nothing.
    this.figures = new Float64Array(length >> 3);
  }

  read(line: string, lineNumber: number): void {
    this.lineNumber = lineNumber;
    if (this.readShader(line) || this.readRadeonsiShader(line)) return;
    if (line.startsWith(VERSION_MARK)) this.checkVersion(line.slice(VERSION_MARK.length));
    if (line.startsWith(ESTIMATES_MARK)) this.estimatedFor = escaped(line.slice(ESTIMATES_MARK.length));
    if (line.startsWith(DRIVER_MARK)) this.compiledBy = escaped(line.slice(DRIVER_MARK.length));
    const time = THREAD_TIME.exec(line);
    if (time !== null) this.seconds = (this.seconds ?? 0) + Number(time[1]);
  }

  /** Reads the line at `start` if it has a recent one's shape. Returns where it ends. */
  readAsBefore(text: Text, start: number): number {
    const { bytes } = text;
    const keyEnd = endOfKey(bytes, start);
    for (let index = 0; keyEnd !== NO_MATCH && index < this.shapes.length; index++) {
      const { template, layout } = this.shapes[index];
      this.makeRoom(layout.length);
      const end = matchFields(template, text, keyEnd + FIELDS_MARK.length, this.figures, this.figureCount);
      if (end === NO_MATCH) continue;
      this.addRow(this.keys.numberOf(bytes, start, keyEnd), layout);
      return end;
    }
    return NO_MATCH;
  }

  private readShader(line: string): boolean {
    const mark = line.lastIndexOf(FIELDS_MARK);
    const key = line.slice(0, mark);
    let at = mark + FIELDS_MARK.length;
    if (mark < 0 || !key.includes(SEPARATOR) || !/\d/.test(line.charAt(at))) return false;
    const figures: Figure[] = [];
    const remark = (): string => {
      figures.push({ metric: REMARK, value: 0 });
      return SLOT;
    };
    const fields = line.slice(at).split(', ');
    const templates = fields.map((field) => {
      const column = at + 1;
      at += field.length + 2;
      // Others, such as `Promoted 0 constants`, are passed over by shader-db too.
      return /^\s*\d/.test(field) ? this.readField(field, figures, line, column) : field.replace(/\d+/g, remark);
    });
    const layout = this.addFigures(key, figures);
    if (line.includes(SLOT)) return true;
    const shape = { template: templateOf(templates.join(', ')), layout };
    this.shapes = [shape, ...this.shapes.slice(0, RECENT_SHAPES - 1)];
    return true;
  }

  /** Adds to `figures`, and returns the field's template. */
  private readField(field: string, figures: Figure[], line: string, column: number): string {
    const [, numbers = '', name = ''] = FIELD.exec(field.trim()) ?? [];
    const values = numbers.split(':');
    const names = values.length > 1 ? name.split(':') : [name];
    if (name === '' || names.length !== values.length || !values.map(Number).every(Number.isFinite)) {
      const place = { line: this.lineNumber, column, text: line };
      throw new BurnishError("expected a figure and its name, such as '41 inst'", place, this.file);
    }
    for (const [index, part] of names.entries())
      figures.push({ metric: this.indexOf(part), value: Number(values[index]) });
    return field.replace(numbers, values.map(() => SLOT).join(':'));
  }

  /** A file can have several shaders of one stage here, which are told apart by their order. */
  private readRadeonsiShader(line: string): boolean {
    const mark = line.lastIndexOf(RADEONSI_MARK);
    if (mark < 0) return false;
    const fields = line.slice(mark + RADEONSI_MARK.length);
    const first = line.slice(0, mark) + SEPARATOR + (/\((\w+), W\d+\)$/.exec(fields)?.[1] ?? 'shader');
    const count = (this.repeats.get(first) ?? 0) + 1;
    this.repeats.set(first, count);
    const figures: Figure[] = [];
    for (const [, name, value] of fields.matchAll(RADEONSI_FIELD))
      if (value !== undefined) figures.push({ metric: this.indexOf(name), value: Number(value) });
    this.addFigures(count === 1 ? first : `${first} #${count}`, figures);
    return true;
  }

  private addFigures(key: string, figures: readonly Figure[]): Layout {
    const layout = figures.map(({ metric }) => metric);
    this.makeRoom(figures.length);
    for (const [index, { value }] of figures.entries()) this.figures[this.figureCount + index] = value;
    const bytes = this.encoder.encode(escaped(key));
    this.addRow(this.keys.numberOf(bytes, 0, bytes.length), layout);
    return layout;
  }

  private addRow(key: number, layout: Layout): void {
    this.rows.push(key);
    this.layouts.push(layout);
    this.figureCount += layout.length;
  }

  private makeRoom(count: number): void {
    if (this.figureCount + count <= this.figures.length) return;
    const longer = new Float64Array(2 * (this.figureCount + count));
    longer.set(this.figures);
    this.figures = longer;
  }

  private indexOf(name: string): number {
    const metric = escaped(metricNamed(name));
    if (!this.metricIndices.has(metric)) this.metricIndices.set(metric, this.metrics.push(metric) - 1);
    if (this.metrics.length > MAX_RUN_METRICS) {
      const place = { line: this.lineNumber, column: 1 };
      throw new BurnishError(`there are more metrics than the limit of ${MAX_RUN_METRICS}`, place, this.file);
    }
    return this.metricIndices.get(metric) as number;
  }

  private checkVersion(version: string): void {
    if (Number(version) === RUN_VERSION) return;
    const reason = `this Burnish reads run files of version ${RUN_VERSION}, not ${escaped(version)}`;
    throw new BurnishError(reason, { line: this.lineNumber, column: VERSION_MARK.length + 1 }, this.file);
  }
}

/** As written, before another system, a coloured log or a web page had them. */
function plainLines(text: string): string {
  const uncoloured = text.includes(ESCAPE) ? text.replace(COLOUR_CODE, '') : text;
  return uncoloured.replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' ').replaceAll('\ufeff', '');
}
