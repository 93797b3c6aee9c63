/** Module-scope declarations may come in any order. This finds one in which each follows those that it names. */
import { fail } from './fault.ts';
import type { Global } from './syntax.ts';

export class Dependencies {
  private readonly byName = new Map<string, Global>();

  constructor(globals: readonly Global[]) {
    for (const global of globals) {
      const { node } = global;
      if (node.kind === 'const_assert') continue;
      if (this.byName.has(node.name)) fail(node.at, `'${node.name}' is declared twice`);
      this.byName.set(node.name, global);
    }
  }

  /** `roots` and all that they name, each after what it names. Chains can be deeper than the JavaScript stack. */
  reachedFrom(roots: readonly Global[]): Global[] {
    const finished = new Set<Global>();
    const open = new Set<Global>();
    for (const root of roots) {
      const stack = finished.has(root) ? [] : [{ global: root, next: 0 }];
      while (stack.length > 0) {
        const top = stack[stack.length - 1];
        if (top.next === 0) open.add(top.global);
        const mention = top.global.mentions.at(top.next++);
        if (mention === undefined) {
          finished.add(top.global);
          stack.pop();
          continue;
        }
        const named = this.byName.get(mention.name);
        if (named === undefined || finished.has(named)) continue;
        if (open.has(named)) fail(mention.at, `'${mention.name}' is defined in terms of itself`);
        stack.push({ global: named, next: 0 });
      }
    }
    return [...finished];
  }
}
