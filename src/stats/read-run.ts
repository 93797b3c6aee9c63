/**
 * Reads run files, Burnish's and those of Mesa's shader-db, with whatever metrics they carry.
 *
 *     a.frag - FS shader: 41 inst, 0 loops, 0:0 spills:fills, scheduled with mode top-down
 *     a.frag - Shader Stats: SGPRS: 16 VGPRS: 8 Code Size: 100 Max Waves: 10 (PS, W64)
 *
 * Any other line is a driver's chatter. A run can have a million figures, so they are kept in
 * columns, and a line whose fields are those of the line before is read without making strings.
 */
import { BurnishError } from '../ir/error.ts';
import { ESTIMATES_MARK, escaped, RUN_VERSION, VERSION_MARK } from './write-run.ts';

export interface Run {
  /** Each shader's row, by `file - stage`, in the order of the file. */
  readonly rows: ReadonlyMap<string, number>;
  /** Each metric's values by row, with none where a shader lacks it. */
  readonly columns: ReadonlyMap<string, Column>;
  /** The target whose model gave the figures. */
  readonly estimatedFor: string | undefined;
  /** What shader-db's threads say that they took. */
  readonly seconds: number | undefined;
}

export type Column = (number | undefined)[];

const SEPARATOR = ' - ';
const FIELDS_MARK = ' shader: ';
const RADEONSI_MARK = ' - Shader Stats: ';
const FIELD = /^(\d+(?:\.\d+)?(?:e[+-]?\d+)?(?::\d+)*)\s+(\S.*?)[.,]?$/;
const RADEONSI_FIELD = /([A-Za-z][A-Za-z ]*): (\d+)/g;
const THREAD_TIME = /Thread \S+ took (\d+(?:\.\d+)?) seconds/;
const ESCAPE = '\x1b';
const COLOUR_CODE = new RegExp(`${ESCAPE}\\[[\\d;]*[mK]`, 'g');
const REPORTED_NAMES = new Map([
  ['inst', 'instructions'],
  ['PatchOutputs', 'Patch Outputs'],
]);
const [ZERO, NINE] = [0x30, 0x39];
/** A regular expression cannot be of any size. */
const MOST_SHAPED_FIGURES = 200;

export function readRun(text: string, file?: string): Run {
  const reader = new RunReader(file);
  const lines = plainLines(text);
  for (let start = 0, number = 1; start < lines.length; number++) {
    const newline = lines.indexOf('\n', start);
    const end = newline < 0 ? lines.length : newline;
    if (!reader.readAsBefore(lines, start, end)) reader.read(lines.slice(start, end).trim(), number);
    start = end + 1;
  }
  if (reader.rows.size > 0) return reader;
  throw new BurnishError("no statistics line, such as 'a.spv - FS shader: 41 inst, 0 loops'", undefined, file);
}

export function metricNamed(name: string): string {
  return REPORTED_NAMES.get(name) ?? name;
}

export function fileAndStage(key: string): [file: string, stage: string] {
  const at = key.lastIndexOf(SEPARATOR);
  return [key.slice(0, at), key.slice(at + SEPARATOR.length)];
}

/** The fields of a line that has only whole numbers. */
interface Shape {
  /** Sticky. Matches such fields, up to the end of their line. */
  readonly pattern: RegExp;
  /** For each number, its column unless it stands in a remark, and how much text follows it. */
  readonly columns: readonly (Column | undefined)[];
  readonly gaps: readonly number[];
}

class RunReader implements Run {
  readonly rows = new Map<string, number>();
  readonly columns = new Map<string, Column>();
  estimatedFor: string | undefined = undefined;
  seconds: number | undefined = undefined;
  private readonly file: string | undefined;
  private shape: Shape | undefined = undefined;
  /** By their text between the numbers. */
  private readonly shapes = new Map<string, Shape>();
  private lineNumber = 0;

  constructor(file: string | undefined) {
    this.file = file;
  }

  read(line: string, lineNumber: number): void {
    this.lineNumber = lineNumber;
    if (this.readShader(line) || this.readRadeonsiShader(line)) return;
    if (line.startsWith(VERSION_MARK)) this.checkVersion(line.slice(VERSION_MARK.length));
    if (line.startsWith(ESTIMATES_MARK)) this.estimatedFor = escaped(line.slice(ESTIMATES_MARK.length));
    const time = THREAD_TIME.exec(line);
    if (time !== null) this.seconds = (this.seconds ?? 0) + Number(time[1]);
  }

  /** Reads the line from `start` to `end` if it has the last one's shape. */
  readAsBefore(text: string, start: number, end: number): boolean {
    if (this.shape === undefined) return false;
    const { pattern, columns, gaps } = this.shape;
    const line = text.slice(start, end);
    const mark = line.indexOf(FIELDS_MARK);
    if (mark < 0) return false;
    let at = start + mark + FIELDS_MARK.length;
    pattern.lastIndex = at;
    const key = line.slice(0, mark).trimStart();
    if (!pattern.test(text) || !key.includes(SEPARATOR)) return false;
    const row = this.rowOf(key);
    for (let index = 0; index < columns.length; index++) {
      let value = 0;
      for (let code = text.charCodeAt(at); isDigit(code); code = text.charCodeAt(++at))
        value = 10 * value + code - ZERO;
      const column = columns[index];
      if (column !== undefined) column[row] = value;
      at += gaps[index];
    }
    return true;
  }

  private readShader(line: string): boolean {
    const mark = line.lastIndexOf(FIELDS_MARK);
    const key = line.slice(0, mark);
    const start = mark + FIELDS_MARK.length;
    if (mark < 0 || !key.includes(SEPARATOR) || !isDigit(line.charCodeAt(start))) return false;
    const row = this.rowOf(key);
    const columns: (Column | undefined)[] = [];
    let at = start;
    for (const field of line.slice(start).split(', ')) {
      // Others, such as `Promoted 0 constants`, are passed over by shader-db too.
      if (/^\s*\d/.test(field)) columns.push(...this.readField(field, row, line, at));
      else for (const _ of field.matchAll(/\d+/g)) columns.push(undefined);
      at += field.length + 2;
    }
    this.shape = this.shapeOf(line.slice(start), columns);
    return true;
  }

  private readField(field: string, row: number, line: string, at: number): Column[] {
    const [, numbers = '', name = ''] = FIELD.exec(field.trim()) ?? [];
    const values = numbers.split(':');
    const names = values.length > 1 ? name.split(':') : [name];
    if (name === '' || names.length !== values.length) {
      const place = { line: this.lineNumber, column: at + 1, text: line };
      throw new BurnishError("expected a figure and its name, such as '41 inst'", place, this.file);
    }
    const columns = names.map((part) => this.columnOf(part));
    for (let index = 0; index < columns.length; index++) columns[index][row] = Number(values[index]);
    return columns;
  }

  private shapeOf(fields: string, columns: Shape['columns']): Shape | undefined {
    const texts = fields.split(/\d+/).slice(1);
    // A line with a fraction, or with digits in a metric's name, is read the slow way.
    if (texts.length !== columns.length || columns.length > MOST_SHAPED_FIGURES) return undefined;
    const id = texts.join('0');
    let shape = this.shapes.get(id);
    if (shape === undefined) {
      const source = texts.map((text) => `\\d+${text.replace(/[^\w ]/g, '\\$&')}`).join('');
      shape = {
        pattern: new RegExp(`${source}[ \\t]*(?![^\\n])`, 'y'),
        columns,
        gaps: texts.map(({ length }) => length),
      };
      this.shapes.set(id, shape);
    }
    return shape;
  }

  /** A file can have several shaders of one stage here, which are told apart by their order. */
  private readRadeonsiShader(line: string): boolean {
    const mark = line.lastIndexOf(RADEONSI_MARK);
    if (mark < 0) return false;
    const fields = line.slice(mark + RADEONSI_MARK.length);
    const first = line.slice(0, mark) + SEPARATOR + (/\((\w+), W\d+\)$/.exec(fields)?.[1] ?? 'shader');
    let key = first;
    for (let count = 2; this.rows.has(key); count++) key = `${first} #${count}`;
    const row = this.rowOf(key);
    for (const [, name, value] of fields.matchAll(RADEONSI_FIELD)) this.columnOf(name)[row] = Number(value);
    return true;
  }

  /** Of two lines for one shader the later counts, as in shader-db. */
  private rowOf(key: string): number {
    const row = this.rows.get(key);
    if (row === undefined) return this.rows.set(key, this.rows.size).size - 1;
    for (const column of this.columns.values()) column[row] = undefined;
    return row;
  }

  private columnOf(name: string): Column {
    const metric = escaped(metricNamed(name));
    const column = this.columns.get(metric) ?? [];
    this.columns.set(metric, column);
    return column;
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
  return uncoloured.replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' ');
}

function isDigit(code: number): boolean {
  return code >= ZERO && code <= NINE;
}
