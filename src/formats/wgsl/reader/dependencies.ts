/** Module-scope declarations may come in any order. This finds one in which each follows those that it names. */
import { fail } from '../../source/fault.ts';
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
    const stack: { readonly global: Global; next: number }[] = [];
    for (const root of roots) {
      if (!finished.has(root)) stack.push({ global: root, next: 0 });
      while (stack.length > 0) {
        const top = stack[stack.length - 1];
        const { global } = top;
        if (top.next === global.mentions.length) {
          finished.add(global);
          stack.pop();
          continue;
        }
        const mention = global.mentions[top.next++];
        const named = this.byName.get(mention.name);
        if (named === undefined || finished.has(named)) continue;
        open.add(global);
        if (open.has(named)) fail(mention.at, `'${mention.name}' is defined in terms of itself`);
        stack.push({ global: named, next: 0 });
      }
    }
    return [...finished];
  }
}
