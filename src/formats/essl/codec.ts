import { ESSL_DIALECT } from '../../ir/dialect.ts';
import { esslFeatures } from '../../ir/essl.ts';
import { Feature } from '../../ir/features.ts';
import { TO_ESSL } from '../../pipelines/to-essl.ts';
import type { Codec } from '../codec.ts';
import { textOf } from '../detect.ts';
import { optimizeOpen } from './open/index.ts';
import { readWhole } from './open/whole.ts';
import { writeEssl } from './writer/write.ts';

export const essl: Codec<string> = {
  read: (input, options) => readWhole(textOf(input), options),
  write: writeEssl,
  // A 1.00 shader has been read without these. Casts and bit tricks only lengthen the text of one that had none.
  features: esslFeatures(100) | Feature.ArrayValues | Feature.IntegerFunctions | Feature.Truncation,
  legalize: TO_ESSL,
  dialects: [ESSL_DIALECT],
  optimizeOpen,
};
