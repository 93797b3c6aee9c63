import { type VerifyOptions, verify } from '../../api/verify.ts';
import type { Verdict } from '../../verify/index.ts';
import { locating, readSource, type Source, surroundingsOf } from '../files.ts';
import type { Job } from './job.ts';

export interface VerifyJob extends Job {
  readonly after: Source;
  readonly options: VerifyOptions;
}

export async function verifyFiles({ source, after, options }: VerifyJob): Promise<Verdict> {
  const [original, changed] = [await readSource(source), await readSource(after)];
  const all = { ...options, ...surroundingsOf(original), beforeFile: source.name, afterFile: after.name };
  return locating([original, changed], () => verify(original.input, changed.input, all));
}
