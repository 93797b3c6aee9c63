/**
 * Compiles three idioms of the source to the plain code that they mean, where the type checker shows that they do.
 *
 *     for (const x of xs) f(x);      for (let array = xs, i = 0; i < array.length; i++) { const x = array[i]; f(x); }
 *     const [a, , c] = xs;           const { 0: a, 2: c } = xs;
 *     Flag.Pinned                    (1 << 5)
 *
 * Until V8 has optimized a function, it runs the first two through an iterator inside a `try`, and looks the third
 * up. Much of a run is spent in that state.
 */
import { dirname, resolve } from 'node:path';
import type { Rolldown } from 'tsdown';
import ts from 'typescript';

export function plainCode(project = resolve('tsconfig.json')): Rolldown.Plugin {
  let program: ts.Program | undefined;
  return {
    name: 'plain-code',
    transform: {
      order: 'pre',
      filter: { id: { include: /[\\/]src[\\/].*(?<!\.d)\.ts$/, exclude: /node_modules/ } },
      handler(_, id) {
        program ??= programOf(project);
        const file = program.getSourceFile(id);
        return file && toPlainCode(file, program.getTypeChecker());
      },
    },
  };
}

function programOf(project: string): ts.Program {
  const { config } = ts.readConfigFile(project, ts.sys.readFile);
  const { fileNames, options } = ts.parseJsonConfigFileContent(
    { ...config, include: ['src'] },
    ts.sys,
    dirname(project),
  );
  return ts.createProgram(fileNames, options);
}

export function toPlainCode(file: ts.SourceFile, checker: ts.TypeChecker): string {
  const isArray = (type: ts.Type): boolean =>
    type.isUnion() ? type.types.every(isArray) : checker.isArrayType(type) || checker.isTupleType(type);
  const holdsArray = (node: ts.Node): boolean => isArray(checker.getTypeAtLocation(node));

  const print = (node: ts.Node): string => {
    if (ts.isForOfStatement(node) && ts.isVariableDeclarationList(node.initializer) && holdsArray(node.expression)) {
      const [array, index] = [`array$${node.pos}`, `index$${node.pos}`];
      const head = `let ${array} = ${print(node.expression)}, ${index} = 0; ${index} < ${array}.length; ${index}++`;
      if (!node.awaitModifier)
        return `for (${head}) { ${print(node.initializer)} = ${array}[${index}]; ${print(node.statement)} }`;
    }
    if (ts.isArrayBindingPattern(node) && !node.elements.some(isRest) && holdsArray(node)) {
      const fields = node.elements.flatMap((element, at) =>
        ts.isOmittedExpression(element) ? [] : `${at}: ${print(element)}`,
      );
      return `{ ${fields.join(', ')} }`;
    }
    const constant = ts.isPropertyAccessExpression(node) ? constantText(node, checker) : undefined;
    if (constant !== undefined) return `(${constant})`;
    let text = '';
    let position = node.getStart(file);
    node.forEachChild((child) => {
      text += file.text.slice(position, child.getStart(file)) + print(child);
      position = child.end;
    });
    return text + file.text.slice(position, node.end);
  };
  return file.text.slice(0, file.getStart()) + print(file);
}

function isRest(element: ts.ArrayBindingElement): boolean {
  return ts.isBindingElement(element) && element.dotDotDotToken !== undefined;
}

/** A member of a table of numbers that is declared `as const`. */
function constantText(access: ts.PropertyAccessExpression, checker: ts.TypeChecker): string | undefined {
  if (!/^([A-Z]\w*\.)+[A-Z]\w*$/.test(access.getText())) return undefined;
  const member = checker.getSymbolAtLocation(access)?.valueDeclaration;
  if (member === undefined || !ts.isPropertyAssignment(member)) return undefined;
  const { parent: table, initializer } = member;
  // Another table can have this one's type, so the name must be its own.
  const owner = table.parent.parent;
  if (!ts.isVariableDeclaration(owner) || !access.getText().endsWith(`${owner.name.getText()}.${access.name.text}`))
    return undefined;
  const isFixed = ts.isAsExpression(table.parent) && ts.isConstTypeReference(table.parent.type);
  return isFixed ? initializer.getText().match(/^\d\w*( << \d+)?$/)?.[0] : undefined;
}
