/**
 * Joins a shader, its includes and the caller's macros into the one text that glslang is given.
 *
 * Only glslang can tell whether an `#if` holds, since it defines macros of its own. So an include
 * that may be inactive becomes a *probe*, an `#error` with a number. If glslang stops there, the
 * include is active, and the next expansion has it. `#line` keeps each file's own line numbers.
 */

import type { BurnishError } from '../../ir/error.ts';
import { checkSize, MAX_INCLUDE_NESTING, MAX_INCLUDES, MAX_SOURCE_BYTES } from '../../ir/limits.ts';
import type { Directive, SourceFile } from './source-file.ts';

/** Finds what `#include "name"`, or `<name>`, means in a file. One file is always the same object. */
export type Finder = (name: string, from: SourceFile, isAngled: boolean) => Promise<SourceFile | undefined>;

export const PROBE = 'burnish_probe_';

export class Expansion {
  text = '';
  /** By the number that `#line` gives them. The shader itself is first. */
  readonly files: SourceFile[] = [];
  /** By a probe's number: the key to add to `active` if glslang gets there, or the error to raise. */
  readonly probes: (string | BurnishError)[] = [];
  private readonly find: Finder;
  private readonly active: ReadonlySet<string>;
  private readonly open: SourceFile[] = [];
  /** Before GLSL 3.30, `#line` numbers its own line instead of the next. */
  private lineBias = 0;
  private includes = 0;

  constructor(find: Finder, active: ReadonlySet<string>) {
    this.find = find;
    this.active = active;
  }

  async addShader(shader: SourceFile, macros: readonly string[]): Promise<void> {
    const version = shader.find('version');
    if (version === undefined) throw shader.error('a shader starts with a #version line, such as #version 450', 1);
    if (/^1[1-5]0\b/.test(version.argument)) this.lineBias = 1;
    this.files.push(shader);
    this.text = `${shader.text.slice(0, version.end)}\n${macros.map((macro) => `#define ${macro}\n`).join('')}`;
    this.resume(shader, version.line);
    await this.addFile(shader, version.end, '');
  }

  /** `path` is the chain of includes that led here, by their lines. */
  private async addFile(file: SourceFile, from: number, path: string): Promise<void> {
    this.open.push(file);
    let done = from;
    for (const directive of file.directives) {
      if (directive.start < from || !(directive.name === 'include' || isPragmaOnce(directive))) continue;
      this.text += file.text.slice(done, directive.start);
      done = directive.end;
      if (directive.name === 'include') await this.addInclude(file, directive, `${path}/${directive.line}`);
      else this.text += `#define ${this.onceMacro(file)}`;
    }
    this.text += file.text.slice(done);
    this.open.pop();
  }

  private async addInclude(from: SourceFile, { argument, line, depth }: Directive, path: string): Promise<void> {
    const fail = (reason: string): void => this.probe(from.error(reason, line, argument));
    if (++this.includes > MAX_INCLUDES)
      throw from.error(`there are more includes than the limit of ${MAX_INCLUDES}`, line, argument);
    const isConditional = depth > (from.guard === undefined ? 0 : 1);
    if (isConditional && !this.active.has(path)) return this.probe(path);
    if (!/^("[^"]+"|<[^>]+>)$/.test(argument)) return fail('#include takes "name" or <name>');
    let file: SourceFile | undefined;
    try {
      file = await this.find(argument.slice(1, -1), from, argument.startsWith('<'));
    } catch (error) {
      return fail(`cannot include ${argument}: ${error instanceof Error ? error.message : String(error)}`);
    }
    if (file === undefined) return fail(`cannot find ${argument}`);

    const isNew = !this.files.includes(file);
    if (isNew) this.files.push(file);
    const guard = file.directives.some(isPragmaOnce) ? this.onceMacro(file) : file.guard;
    const unguarded = `${path} unguarded`;
    if (!isNew && guard !== undefined && !this.active.has(unguarded)) {
      this.text += `#ifndef ${guard}\n`;
      this.probe(unguarded);
      this.text += '\n#endif';
    } else if (this.open.includes(file)) {
      const cycle = [...this.open.slice(this.open.indexOf(file)), file].map(({ name }) => name);
      return fail(`the includes form a cycle: ${cycle.join(' -> ')}`);
    } else if (this.open.length > MAX_INCLUDE_NESTING) {
      throw from.error(`includes nest deeper than the limit of ${MAX_INCLUDE_NESTING}`, line, argument);
    } else {
      checkSize('the GLSL with its includes', this.text.length + file.text.length, MAX_SOURCE_BYTES);
      this.resume(file, 1);
      await this.addFile(file, 0, path);
    }
    // Two, in case the file ends in a backslash.
    this.text += '\n\n';
    this.resume(from, line);
  }

  private probe(outcome: string | BurnishError): void {
    this.text += `#error ${PROBE}${this.probes.push(outcome) - 1}`;
  }

  private resume(file: SourceFile, line: number): void {
    this.text += `#line ${line - this.lineBias} ${this.files.indexOf(file)}\n`;
  }

  private onceMacro(file: SourceFile): string {
    return `burnish_once_${this.files.indexOf(file)}`;
  }
}

function isPragmaOnce({ name, argument }: Directive): boolean {
  return name === 'pragma' && argument === 'once';
}
