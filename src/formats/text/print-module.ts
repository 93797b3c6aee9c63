import { type EntryPoint, Module, type SourceText } from '../../ir/module.ts';
import { CodePrinter } from './print-code.ts';
import { TermPrinter } from './print-terms.ts';
import { DEFAULT_VERSION, DIALECTS, FORMAT_VERSION, HEADER } from './vocabulary.ts';

export interface PrintOptions {
  /** False numbers every value, so that texts can be compared up to the names of values. */
  readonly valueNames?: boolean;
  /** False leaves out source locations. */
  readonly locations?: boolean;
}

export interface Listing {
  readonly text: string;
  /** For each of its lines, the line of the source that it comes from, or 0. */
  readonly sourceLines: readonly number[];
}

export function printModule(module: Module, { valueNames = true, locations = true }: PrintOptions = {}): string {
  const terms = new TermPrinter(valueNames);
  return print(module, terms, new CodePrinter(terms, locations));
}

/** For printing a module again and again as it changes. Labels last, so a diff shows only the change. */
export function steadyPrinter(): (module: Module) => Listing {
  const terms = new TermPrinter(true, true);
  return (module) => {
    const code = new CodePrinter(terms, false);
    const text = print(module, terms, code);
    const lines = text.split('\n');
    const firstOfCode = lines.length - 1 - code.lines.length;
    return { text, sourceLines: lines.map((_, index) => code.sourceLines.get(index - firstOfCode) ?? 0) };
  };
}

function print(module: Module, terms: TermPrinter, code: CodePrinter): string {
  const globals = module.globals.instructions();
  // Labelled in order of definition, whatever mentions them first.
  for (const global of globals) terms.value(global);
  for (const func of module.functions) terms.func(func);

  for (const global of globals) code.instruction(global);
  for (const entry of module.entryPoints) code.lines.push(entryLine(entry, terms));
  for (const func of module.functions) {
    code.lines.push('');
    code.function(func);
  }
  return [...preamble(module), ...terms.typeDeclarations(), ...code.lines, ''].join('\n');
}

function preamble(module: Module): string[] {
  const { version, addressingModel, capabilities, extensions } = module;
  const memoryModel = [...DIALECTS].find(([, dialect]) => dialect === module.dialect)?.[0] ?? module.memoryModel;
  const usual = new Module();
  const lines = [`${HEADER} ${FORMAT_VERSION}`];
  if (version !== DEFAULT_VERSION) lines.push(`version ${version >> 16}.${(version >> 8) & 0xff}`);
  if (addressingModel !== usual.addressingModel || memoryModel !== usual.memoryModel) {
    lines.push(`memory_model ${addressingModel} ${memoryModel}`);
  }
  const [first, ...others] = capabilities;
  if (first !== 'Shader') lines.push(`capability only(${[...capabilities].join(', ')})`);
  else if (others.length > 0) lines.push(`capability ${others.join(', ')}`);
  for (const extension of extensions) lines.push(`extension ${JSON.stringify(extension)}`);
  return [
    ...lines,
    ...module.sources.map(sourceLine),
    ...module.sourceExtensions.map((name) => `source_extension ${JSON.stringify(name)}`),
    ...module.processes.map((process) => `processed ${JSON.stringify(process)}`),
  ];
}

function sourceLine({ language, version, file, text }: SourceText): string {
  const field = (key: string, value: string | undefined): string =>
    value === undefined ? '' : ` ${key} ${JSON.stringify(value)}`;
  return `source ${language} ${version}${field('file', file)}${field('text', text)}`;
}

function entryLine(entry: EntryPoint, terms: TermPrinter): string {
  const declared = entry.interface.filter((global) => !global.isRemoved);
  const list = declared.length === 0 ? '' : ` interface(${terms.list(declared)})`;
  return `entry ${entry.stage} ${JSON.stringify(entry.name)} ${terms.func(entry.func)}${list}${terms.decorations(entry)}`;
}
