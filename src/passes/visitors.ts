/** The visitors of the simplifying engine, as passes that can be named. */

import { simplify, type Visitor } from '../simplify/engine.ts';
import { foldGlobals, folding } from '../simplify/visitors/constant-folding.ts';
import { copyPropagation } from '../simplify/visitors/copy-prop.ts';
import { valueNumbering } from '../simplify/visitors/cse.ts';
import { pathJoining } from '../simplify/visitors/deref.ts';
import { loadNarrowing } from '../simplify/visitors/narrow-loads.ts';
import { loadWidening } from '../simplify/visitors/widen-loads.ts';
import { type Description, modulePass, type Pass, type PassOptions } from './pass.ts';

function visitorPass<Options extends PassOptions>(
  description: Description<Options>,
  visitorFor: (options: Options) => Visitor,
): Pass<Options> {
  return modulePass(description, (context, options) => simplify(visitorFor(options), context, context.worklist));
}

export const deref = visitorPass(
  { name: 'deref', summary: 'Makes each address one path from its root, without steps and casts that go nowhere.' },
  () => pathJoining,
);

export const copyProp = visitorPass(
  {
    name: 'copy-prop',
    summary:
      'Looks through extracts, inserts, constructs and shuffles, and builds each composite in its cheapest form.',
  },
  () => copyPropagation,
);

export const cse = visitorPass(
  { name: 'cse', summary: 'Reuses an earlier instruction that computes the same value.' },
  () => valueNumbering,
);

export const widenLoads = visitorPass(
  { name: 'widen-loads', summary: 'Loads a whole read-only vector or matrix where the input loads a part of it.' },
  () => loadWidening,
);

const NARROWING = { toLanes: loadNarrowing(true), toVectors: loadNarrowing(false) };

export const narrowLoads = visitorPass(
  {
    name: 'narrow-loads',
    summary: 'Loads just the parts of a composite that are used.',
    defaults: { lanes: true as boolean },
  },
  ({ lanes }) => (lanes ? NARROWING.toLanes : NARROWING.toVectors),
);

export const constantFolding = modulePass(
  { name: 'constant-folding', summary: 'Computes ops on constants, and resolves discards on a constant condition.' },
  (context) => {
    const foldedGlobals = foldGlobals(context);
    return simplify(folding, context, context.worklist) || foldedGlobals;
  },
);
