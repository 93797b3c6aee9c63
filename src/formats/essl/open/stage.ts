import { codeOf } from '../../source/comments.ts';
import type { Stage } from './vocabulary.ts';

const VERTEX = /\b(attribute|gl_(Position|PointSize|VertexID|InstanceID))\b|_vertex>/;
const FRAGMENT = /\b(discard|gl_(Frag\w+|FrontFacing|PointCoord))\b|_fragment>/;

/** By the file's extension; or else by words that only one stage has; or else by a name such as `vertex.glsl`. */
export function stageOf(text: string, file = ''): Stage | undefined {
  const name = file.replace(/.*[\\/]/, '');
  const byExtension = sole(/\.(vert|vs)(\.glsl)?$/i.test(name), /\.(frag|fs)(\.glsl)?$/i.test(name));
  if (byExtension !== undefined) return byExtension;
  const code = codeOf(text);
  const [isVertex, isFragment] = [VERTEX.test(code), FRAGMENT.test(code)];
  if (isVertex || isFragment || !/\bmain\b/.test(code)) return sole(isVertex, isFragment);
  return sole(/(^|[._-])vert(ex)?([._-]|shader)/i.test(name), /(^|[._-])frag(ment)?([._-]|shader)/i.test(name));
}

function sole(isVertex: boolean, isFragment: boolean): Stage | undefined {
  return isVertex === isFragment ? undefined : isVertex ? 'vert' : 'frag';
}
