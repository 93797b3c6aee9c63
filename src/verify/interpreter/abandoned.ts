/** Thrown when a run can tell nothing more: it did something undefined, or took too long. Not an `Error`, whose stack costs. */
export class Abandoned {
  /** Continues "the shader …". */
  readonly reason: string;

  constructor(reason: string) {
    this.reason = reason;
  }
}

export const ENDLESS = 'does not end within the step limit';
