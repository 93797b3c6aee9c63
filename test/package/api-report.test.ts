/** Keeps `public-api.md` true, so that a change to what is promised shows in review. `npm run docs` rewrites it. */
import { join } from 'node:path';
import { Command } from 'commander';
import ts from 'typescript';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { ROOT } from '../cli/sandbox.ts';

const printer = ts.createPrinter({ removeComments: true });
const fenced = (language, lines) => [`\`\`\`${language}`, ...lines, '```'].join('\n');

/** Each entry point's names, and then every declaration that they reach, whichever file the bundler put it in. */
function library() {
  const entries = Object.entries(manifest.exports).filter(([, entry]) => entry.types !== undefined);
  const files = entries.map(([, entry]) => join(ROOT, entry.types));
  const program = ts.createProgram(files, { noLib: true, types: [], module: ts.ModuleKind.NodeNext });
  const checker = program.getTypeChecker();
  const reached = new Set<ts.Node>();
  const declarationsOf = (symbol) =>
    (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol).declarations ?? [];
  const visit = (node) => {
    const symbol = ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
    if (symbol) declarationsOf(symbol).forEach(reach);
    ts.forEachChild(node, visit);
  };
  const reach = (declaration) => {
    const statement = ts.isVariableDeclaration(declaration) ? declaration.parent.parent : declaration;
    const isOurs = statement.getSourceFile().fileName.startsWith(join(ROOT, 'dist'));
    if (!isOurs || ts.isSourceFile(statement) || !ts.isSourceFile(statement.parent) || reached.has(statement)) return;
    reached.add(statement);
    visit(statement);
  };
  // The bundler tells apart two things of one name by a suffix.
  const print = (node) => printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile()).replace(/\$\d+/g, '');

  return entries.map(([path], index) => {
    const source = program.getSourceFile(files[index]);
    const module = checker.getSymbolAtLocation(source);
    const exports = module === undefined ? [] : checker.getExportsOfModule(module);
    const earlier = reached.size;
    exports.flatMap(declarationsOf).forEach(reach);
    const names = exports.map(({ name }) => name).sort();
    const body = module === undefined ? [print(source).trim()] : [`export { ${names.join(', ')} };`];
    const declarations = [...reached].slice(earlier).map(print).sort();
    return `## \`${manifest.name}${path.slice(1)}\`\n\n${fenced('ts', [...body, ...declarations])}`;
  });
}

/** From the commands themselves, since `--help` hides some flags. */
function commandLine() {
  const program = new Command();
  for (const module of Object.values(import.meta.glob('../../src/cli/commands/*.ts', { eager: true }))) {
    for (const [name, add] of Object.entries(module)) if (name.startsWith('add')) add(program);
  }
  return program.commands
    .flatMap((command) => [command, ...command.commands])
    .map((command) => {
      const usage =
        (command.parent === program ? '' : `${command.parent?.name()} `) + command.createHelp().subcommandTerm(command);
      const flags = command.options.toSorted((a, b) => (a.long < b.long ? -1 : 1)).map(({ flags }) => flags);
      return `## \`burnish ${usage}\`\n\n${fenced('text', flags)}`;
    });
}

test('the report of the public API is up to date', async () => {
  const introduction = [
    '# Public API',
    'All that is promised, from the built declarations and the commands. `npm run docs` writes this page. A declaration\nstands under the first entry point that reaches it. The names and options of passes are in [Passes](passes.md).',
  ];
  const report = `${[...introduction, ...library(), ...commandLine()].join('\n\n')}\n`;
  await expect(report).toMatchFileSnapshot(join(ROOT, 'docs/public-api.md'));
});
