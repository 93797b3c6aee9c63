/** Whether a space must stay between the last two tokens that were written and the next one. */
export type KeepsApart = (beforeLast: string, last: string, next: string) => boolean;

/** Text that is written a token at a time. Minified text drops every space and line break that it can. */
export class Output {
  text = '';
  private readonly keepsApart: KeepsApart | undefined;
  private indent = '';
  private beforeLast = '';
  private last = '';
  private isSpaced = false;

  /** `keepsApart` is given for minified text. */
  constructor(keepsApart?: KeepsApart) {
    this.keepsApart = keepsApart;
  }

  write(token: string): this {
    if (this.isSpaced && this.keepsApart?.(this.beforeLast, this.last, token)) this.text += ' ';
    this.text += token;
    this.isSpaced = false;
    this.beforeLast = this.last;
    this.last = token;
    return this;
  }

  space(blank = ' '): this {
    if (this.keepsApart === undefined) this.text += blank;
    else this.isSpaced = true;
    return this;
  }

  line(): this {
    return this.space(`\n${this.indent}`);
  }

  /** Writes the items between braces, each on a line of its own. */
  braced<Item>(items: readonly Item[], write: (item: Item, index: number) => void): void {
    const { indent } = this;
    this.write('{');
    this.indent += '  ';
    for (let index = 0; index < items.length; index++) {
      this.line();
      write(items[index], index);
    }
    this.indent = indent;
    if (items.length > 0) this.line();
    this.write('}');
  }
}
