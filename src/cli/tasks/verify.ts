import { type VerifyOptions, verify } from '../../api/verify.ts';
import type { Verdict } from '../../verify/index.ts';
import { readSource, type Source } from '../files.ts';
import type { Job } from './job.ts';

export interface VerifyJob extends Job {
  readonly after: Source;
  readonly options: VerifyOptions;
}

export async function verifyFiles({ source, after, options }: VerifyJob): Promise<Verdict> {
  const [original, changed] = [await readSource(source), await readSource(after)];
  return verify(original.input, changed.input, { ...options, beforeFile: source.name, afterFile: after.name });
}
