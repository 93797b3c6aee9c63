/** Reads a manifest, and knows where each of its values stands. */
import { dirname, isAbsolute, join } from 'node:path';
import {
  findNodeAtLocation,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { type BaseIssue, safeParse } from 'valibot';
import { isStackOverflow } from '../../compile/faults.ts';
import { textOf } from '../../formats/detect.ts';
import { placeOf } from '../../formats/source/fault.ts';
import { BurnishError } from '../../ir/error.ts';
import { readBytes } from '../../node/files.ts';
import { type Contents, MANIFEST } from './schema.ts';

/** Under these, a number keeps its spelling: as a macro `1.0` is not `1`, and a constant may have 64 bits. */
const SPELT = ['defines', 'specialize', 'matrix', 'exclude'];
/** Valibot would drop these from a record without a word. */
const RESERVED = ['__proto__', 'prototype', 'constructor'];

export class Manifest {
  readonly file: string;
  readonly contents: Contents;
  private readonly text: string;
  private readonly tree: Node;

  constructor(file: string) {
    this.file = file;
    this.text = textOf(readBytes({ name: file }));
    this.tree = this.parse();
    const { success, output, issues } = safeParse(MANIFEST, this.valueOf(this.tree, false));
    if (!success) {
      // A misspelt property is also a missing one, and a newer version explains all else.
      const issue =
        issues.find((issue) => pathOf(issue).join() === 'version') ?? issues.find(isUnknownProperty) ?? issues[0];
      throw this.error(pathOf(issue), describeIssue(issue));
    }
    this.contents = output;
  }

  /** From a path in the manifest to one from the working directory. */
  locate(path: string): string {
    const portable = path.replaceAll('\\', '/');
    return isAbsolute(portable) ? join(portable) : join(dirname(this.file), portable);
  }

  /** Places what `check` throws at the value that `path` leads to. */
  checking<T>(path: JSONPath, check: () => T): T {
    try {
      return check();
    } catch (error) {
      throw error instanceof BurnishError && error.file === undefined ? this.error(path, error.reason) : error;
    }
  }

  /** For a value that is missing, the place is that of the nearest that holds it. */
  error(path: JSONPath, reason: string): BurnishError {
    const node = findNodeAtLocation(this.tree, path);
    if (node === undefined) return this.error(path.slice(0, -1), reason);
    return this.errorAt((node.parent?.type === 'property' ? node.parent : node).offset, reason);
  }

  private errorAt(offset: number, reason: string): BurnishError {
    return new BurnishError(reason, placeOf(this.text, offset), this.file);
  }

  private parse(): Node {
    const errors: ParseError[] = [];
    try {
      const tree = parseTree(this.text, errors, { allowTrailingComma: true });
      if (errors.length === 0) return tree as Node;
    } catch (error) {
      throw isStackOverflow(error) ? this.errorAt(0, 'this nests too deeply to be a manifest') : error;
    }
    const cause = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, ' $&');
    throw this.errorAt(errors[0].offset, `this is not JSON: ${cause.toLowerCase()}`);
  }

  private valueOf({ type, value, children = [], offset, length }: Node, isSpelt: boolean): unknown {
    if (type === 'array') return children.map((child) => this.valueOf(child, isSpelt));
    if (type === 'number' && isSpelt) return this.text.slice(offset, offset + length);
    if (type === 'string' && value.includes('\uFFFD'))
      throw this.errorAt(offset, 'this is not UTF-8: save the file as that');
    if (type !== 'object') return value;
    const properties = new Map<string, unknown>();
    for (const [key, member] of children.map((property) => property.children as Node[])) {
      if (properties.has(key.value)) throw this.errorAt(key.offset, `'${key.value}' is given twice`);
      if (RESERVED.includes(key.value))
        throw this.errorAt(key.offset, `'${key.value}' is reserved: choose another name`);
      properties.set(
        key.value,
        this.valueOf(member, key.value !== 'minCoverage' && (isSpelt || SPELT.includes(key.value))),
      );
    }
    return Object.fromEntries(properties);
  }
}

function pathOf(issue: BaseIssue<unknown>): JSONPath {
  return issue.path?.map(({ key }) => key as string | number) ?? [];
}

function isUnknownProperty({ expected }: BaseIssue<unknown>): boolean {
  return expected === 'never';
}

function describeIssue(issue: BaseIssue<unknown>): string {
  const { kind, type, expected, received, message, input } = issue;
  if (isUnknownProperty(issue)) return `unknown property ${received}`;
  if (input === undefined) return `${expected} is missing`;
  return kind === 'validation' || type === 'literal' ? message : `expected ${expected}, found ${received}`;
}
