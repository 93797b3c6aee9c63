import type { Extension } from '@codemirror/state';
import type { EditorView } from '@codemirror/view';
import type { VNode } from 'preact';
import { useCallback, useEffect, useRef } from 'preact/hooks';
import { Code } from '../editor/code.tsx';
import { goToProblem, markProblem } from '../editor/problems.ts';
import { GLSL, IR, WGSL } from '../editor/syntax.ts';
import { isGlsl, LANGUAGES, type Language } from '../session/languages.ts';
import { type Source, withSource, withText } from '../session/session.ts';
import type { Task } from '../workers/background.ts';
import { listing } from '../workers/index.ts';
import type { Optimizer } from '../workers/optimizer.worker.ts';
import type { Outcome, Problem } from '../workers/outcome.ts';
import { counted } from './numbers.ts';
import { Select } from './select.tsx';
import { useBackground } from './use-background.ts';
import type { Actions } from './use-session.ts';

interface Props {
  readonly source: Source;
  readonly problem: Problem | undefined;
  /** The problem is then that of an earlier text. */
  readonly isBusy: boolean;
  readonly onChange: Actions['change'];
}

const { spv, ...TEXT_LANGUAGES } = LANGUAGES;

export function SourcePane({ source, problem, isBusy, onChange }: Props): VNode {
  const view = useRef<EditorView>(null);
  const { name, language, content } = source;
  const isText = typeof content === 'string';
  const changeSource = (change: Partial<Source>): void =>
    onChange((old) => withSource(old, { ...old.source, ...change }));

  useEffect(() => {
    if (isText && !isBusy && view.current !== null) markProblem(view.current, problem);
  }, [problem, isBusy]);

  return (
    <section class="pane source" aria-label="Source">
      <header>
        <h2>Source</h2>
        <span class="detail">
          {name}.{language}
        </span>
        <Select<Language>
          label="Language"
          isLabelHidden
          value={language}
          titles={isText ? TEXT_LANGUAGES : { spv }}
          disabled={!isText}
          onChange={(chosen) => changeSource({ language: chosen })}
        />
      </header>
      {isText ? (
        <Code
          label="Shader source"
          text={content}
          syntax={syntaxOf(language)}
          subject={name}
          viewRef={view}
          onEdit={(text) => onChange((old) => withText(old, text))}
        />
      ) : (
        <Binary spirv={content} onEdit={(text) => changeSource({ language: 'bir', content: text })} />
      )}
      <div role="alert">
        {problem && <ProblemBar problem={problem} onGo={() => view.current && goToProblem(view.current, problem)} />}
      </div>
    </section>
  );
}

function Binary({ spirv, onEdit }: { readonly spirv: Uint8Array; onEdit(text: string): void }): VNode {
  const list = useCallback<Task<Optimizer, Outcome<string>>>((api) => api.list(spirv), [spirv]);
  const { value = '', isFresh } = useBackground(listing, list);
  const text = isFresh ? value : '';
  return (
    <>
      <p class="caption">
        <span>{counted(spirv.length, 'byte')}, shown as IR.</span>
        <button type="button" disabled={!isFresh} onClick={() => onEdit(text)}>
          Edit as IR
        </button>
      </p>
      <Code label="Shader source" text={text} syntax={IR} subject={spirv} />
    </>
  );
}

function ProblemBar({ problem: { reason, place }, onGo }: { readonly problem: Problem; onGo(): void }): VNode {
  return (
    <p class="problem">
      {place &&
        ('line' in place ? (
          <button type="button" onClick={onGo}>
            Line {place.line}
          </button>
        ) : (
          <b>Word {place.word}</b>
        ))}{' '}
      <span>{reason}</span>
    </p>
  );
}

function syntaxOf(language: Language): Extension {
  return isGlsl(language) ? GLSL : language === 'wgsl' ? WGSL : IR;
}
