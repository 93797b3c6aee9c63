/**
 * Reads run files, Burnish's and those of Mesa's shader-db, with whatever metrics they carry.
 *
 *     a.frag - FS shader: 41 inst, 0 loops, 0:0 spills:fills, scheduled with mode top-down
 *     a.frag - Shader Stats: SGPRS: 16 VGPRS: 8 Code Size: 100 Max Waves: 10 (PS, W64)
 *
 * Any other line is a driver's chatter. A run can have a million figures, so they are kept in
 * columns, and a field that is named as on the line before is read without making a string.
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
const FIELD = /^(\d+(?:\.\d+)?(?:e[+-]?\d+)?(?::\d+)*)\s+(\S.*?)\.?$/;
const RADEONSI_FIELD = /([A-Za-z][A-Za-z ]*): (\d+)/g;
const THREAD_TIME = /Thread \S+ took (\d+(?:\.\d+)?) seconds/;
const REPORTED_NAMES = new Map([
  ['inst', 'instructions'],
  ['PatchOutputs', 'Patch Outputs'],
]);
const [SPACE, COMMA, ZERO, NINE, COLON] = [...' ,09:'].map((character) => character.charCodeAt(0));

export function readRun(text: string, file?: string): Run {
  const reader = new RunReader(file);
  const lines = text.includes('\r') ? text.split(/\r\n?|\n/) : text.split('\n');
  for (let index = 0; index < lines.length; index++) reader.read(lines[index].trim(), index + 1);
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

/** What follows a field's numbers, and the column of each number. */
interface Field {
  readonly label: string;
  readonly columns: readonly Column[];
}

class RunReader implements Run {
  readonly rows = new Map<string, number>();
  readonly columns = new Map<string, Column>();
  estimatedFor: string | undefined = undefined;
  seconds: number | undefined = undefined;
  private readonly file: string | undefined;
  /** The last field that was seen in each position of a line. */
  private readonly fields: (Field | undefined)[] = [];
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

  private readShader(line: string): boolean {
    let mark = line.indexOf(FIELDS_MARK);
    if (mark < 0) return false;
    // A name may hold the mark too. Searching backwards is the slower way, so it is done only then.
    if (line.includes(FIELDS_MARK, mark + 1)) mark = line.lastIndexOf(FIELDS_MARK);
    const key = line.slice(0, mark);
    let at = mark + FIELDS_MARK.length;
    if (!key.includes(SEPARATOR) || !isDigit(line.charCodeAt(at))) return false;
    const row = this.rowOf(key);
    for (let position = 0; at < line.length; position++) {
      const end = this.readAsBefore(line, at, this.fields[position], row) ?? this.readField(line, at, position, row);
      for (at = end + 1; line.charCodeAt(at) === SPACE; ) at++;
    }
    return true;
  }

  /** Gives the field's end, unless it is another field or its numbers are not whole. */
  private readAsBefore(line: string, start: number, field: Field | undefined, row: number): number | undefined {
    if (field === undefined) return undefined;
    let at = start;
    while (isDigit(line.charCodeAt(at)) || line.charCodeAt(at) === COLON) at++;
    const { label, columns } = field;
    const end = at + label.length;
    if (at === start || !line.startsWith(label, at) || (end < line.length && line.charCodeAt(end) !== COMMA))
      return undefined;
    at = start;
    for (let index = 0; index < columns.length; index++, at++) {
      if (!isDigit(line.charCodeAt(at))) return undefined;
      let value = 0;
      for (; isDigit(line.charCodeAt(at)); at++) value = 10 * value + line.charCodeAt(at) - ZERO;
      columns[index][row] = value;
    }
    return line.charCodeAt(at - 1) === SPACE ? end : undefined;
  }

  private readField(line: string, start: number, position: number, row: number): number {
    const comma = line.indexOf(', ', start);
    const end = comma < 0 ? line.length : comma;
    // Such as `Promoted 0 constants`, which shader-db passes over too.
    if (!isDigit(line.charCodeAt(start))) return end;
    const text = line.slice(start, end).replace(/,$/, '');
    const [, numbers = '', name = ''] = FIELD.exec(text) ?? [];
    const values = numbers.split(':');
    const names = values.length > 1 ? name.split(':') : [name];
    if (name === '' || names.length !== values.length) {
      const place = { line: this.lineNumber, column: start + 1, text: line };
      throw new BurnishError("expected a figure and its name, such as '41 inst'", place, this.file);
    }
    const columns = names.map((part) => this.columnOf(part));
    for (let index = 0; index < columns.length; index++) columns[index][row] = Number(values[index]);
    this.fields[position] = { label: text.slice(numbers.length), columns };
    return end;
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

function isDigit(code: number): boolean {
  return code >= ZERO && code <= NINE;
}
