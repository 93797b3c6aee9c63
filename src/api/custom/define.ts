import type { CustomPass } from '../../compile/custom-passes.ts';
import { register } from '../../compile/custom-passes.ts';
import { messageOf } from '../../compile/faults.ts';
import { BurnishError } from '../../ir/error.ts';
import { validate } from '../../ir/validate.ts';
import { modulePass, type PassContext } from '../../passes/pass.ts';
import { ModuleEditor } from './editor.ts';
import type { Editor } from './surface.ts';

/**
 * Makes a pass that a pass list can name. `run` may be called many times for one shader, and must
 * do the same each time that it sees the same code.
 */
export function definePass(name: string, run: (editor: Editor) => void): CustomPass {
  if (typeof name !== 'string' || !/^[a-z][\w-]*$/i.test(name) || name === 'loop')
    throw new BurnishError(`'${name}' cannot name a pass: use a word such as 'my-pass'`);
  if (typeof run !== 'function') throw new BurnishError(`pass ${name} needs a function to run`);
  return register(
    modulePass({ name, summary: 'A custom pass.' }, (context) => {
      try {
        return runChecked(run, context);
      } catch (cause) {
        // Any other error would be reported as a bug in Burnish.
        throw Object.assign(new BurnishError(`pass ${name}: ${messageOf(cause)}`), { cause });
      }
    }),
  );
}

function runChecked(run: (editor: Editor) => unknown, context: PassContext): boolean {
  const { editor, finish } = ModuleEditor.open(context);
  const result = run(editor);
  const changed = finish();
  if (result instanceof Promise) throw new BurnishError('a pass cannot be asynchronous');
  try {
    if (changed) validate(context.module);
  } catch (error) {
    throw new BurnishError(`it left invalid IR: ${messageOf(error)}`);
  }
  return changed;
}
