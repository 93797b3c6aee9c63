/** `burnish/ir`: passes of one's own. All of it is promised, so it shows nothing of how the IR is stored. */
export { definePass } from './api/custom/define.ts';
export type { Editor, Lane, Value } from './api/custom/surface.ts';
export type { CustomPass } from './compile/custom-passes.ts';
