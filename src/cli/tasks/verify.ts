import { type VerifyOptions, verify } from '../../api/verify.ts';
import type { Verdict } from '../../verify/index.ts';
import { readSource, type Source } from '../files.ts';
import type { Job } from './index.ts';

export interface VerifyJob extends Job {
  readonly after: Source;
  readonly options: VerifyOptions;
}

export function verifyFiles({ source, after, options }: VerifyJob): Verdict {
  return verify(readSource(source), readSource(after), { ...options, beforeFile: source.name, afterFile: after.name });
}
