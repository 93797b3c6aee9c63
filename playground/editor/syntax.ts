/** Enough of each language to colour and indent it. The errors come from the optimizer's own readers. */
import { StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { type Rule, simpleMode } from '@codemirror/legacy-modes/mode/simple-mode';
import type { Extension } from '@codemirror/state';
import { tagHighlighter, tags } from '@lezer/highlight';
import { KEYWORDS } from '../../src/formats/wgsl/words.ts';

const COLOURS = syntaxHighlighting(
  tagHighlighter(
    (['keyword', 'typeName', 'number', 'string', 'comment', 'meta', 'macroName', 'punctuation'] as const).map(
      (name) => ({ tag: tags[name], class: `token-${name}` }),
    ),
  ),
);

const CALL: Rule = { regex: /\w+(?=\()/, token: 'macroName' };

/** `names` are tried after comments and numbers, and take whole words. */
function syntax(...names: Rule[]): Extension {
  const start: Rule[] = [
    { regex: /\/\/.*/, token: 'comment' },
    { regex: /\/\*/, token: 'comment', next: 'comment' },
    { regex: /"(?:[^"\\]|\\.)*"/, token: 'string' },
    { regex: /\.?\d(?:[eE][+-]|[\w.])*|(?:true|false)\b/, token: 'number' },
    ...names,
    { regex: /\w+/, token: null },
    { regex: /[{([]/, token: 'punctuation', indent: true },
    { regex: /[})\]]/, token: 'punctuation', dedent: true },
    { regex: /[^\s\w]/, token: 'punctuation' },
  ];
  const comment: Rule[] = [
    { regex: /.*?\*\//, token: 'comment', next: 'start' },
    { regex: /.+/, token: 'comment' },
  ];
  const languageData = { commentTokens: { line: '//' }, indentOnInput: /^\s*\}$/ };
  return [StreamLanguage.define(simpleMode({ start, comment, languageData })), COLOURS];
}

function words(token: string, patterns: string): Rule {
  return { regex: new RegExp(`(?:${patterns.trim().split(/\s+/).join('|')})\\b`), token };
}

export const WGSL = syntax(
  { regex: /@\w+/, token: 'meta' },
  words('keyword', [...KEYWORDS].join(' ')),
  words(
    'typeName',
    String.raw`bool [fiu](?:16|32) vec\d[fhiu]? mat\dx\d[fh]? array atomic ptr sampler(?:_comparison)? texture_\w+`,
  ),
  CALL,
);

export const GLSL = syntax(
  { regex: /#\s*\w+|gl_\w+/, token: 'meta' },
  words(
    'keyword',
    `break buffer case const continue default discard do else flat for highp if in inout layout lowp mediump out precise
    precision readonly return shared struct switch uniform while writeonly`,
  ),
  words(
    'typeName',
    String.raw`void bool u?int float double [bdiu]?vec\d d?mat\d(?:x\d)? [iu]?(?:sampler|image|texture)(?:\dD|Cube)\w* sampler`,
  ),
  CALL,
);

export const IR = syntax(
  { regex: /%(?:"[^"]*"|[\w.]*)(?:#\d+)?|\w+(?=:)/, token: null },
  { regex: /[@!]\w+/, token: 'meta' },
  words(
    'keyword',
    `burnish-ir break case continue continuing default else entry fallthrough fn if leave loop repeat repeat_if return
    struct switch unreachable var yield`,
  ),
  words('typeName', String.raw`(?:bool|[fis]\d+)(?:x\d+)? array mat ptr image sampled_image(?=<) sampler [A-Z]\w*`),
  words('meta', 'function private shared in out ubo ssbo push global handle stride'),
  { regex: /\w+/, token: 'macroName' },
);
