import type { Extension } from '@codemirror/state';
import type { EditorView } from '@codemirror/view';
import type { VNode } from 'preact';
import { useCallback, useEffect, useRef } from 'preact/hooks';
import { Code } from '../editor/code.tsx';
import { goToProblem, markProblem } from '../editor/problems.ts';
import { GLSL, IR, WGSL } from '../editor/syntax.ts';
import { isGlsl, LANGUAGES, type Language } from '../session/languages.ts';
import { edited, fileNameOf, pasted } from '../session/session.ts';
import type { Workbench } from '../session/workbench.ts';
import type { Task } from '../workers/background.ts';
import { listing } from '../workers/index.ts';
import type { Optimizer } from '../workers/optimizer.worker.ts';
import type { Problem } from '../workers/outcome.ts';
import { counted } from './numbers.ts';
import { Recent } from './recent.tsx';
import { Select } from './select.tsx';
import { useBackground } from './use-background.ts';

interface Props {
  readonly workbench: Workbench;
  readonly problem: Problem | undefined;
  /** The problem is then that of an earlier text. */
  readonly isBusy: boolean;
  readonly litLine: number;
  onRetry(): void;
}

const { spv, ...TEXT_LANGUAGES } = LANGUAGES;

export function SourcePane({ workbench, problem, isBusy, litLine, onRetry }: Props): VNode {
  const view = useRef<EditorView>(null);
  const { source } = workbench.state.session;
  const { name, language, content } = source;
  const isText = typeof content === 'string';
  const edit = (text: string, isNew: boolean): void => {
    if (isNew) workbench.replace({ source: pasted(source, text) });
    else workbench.change({ source: edited(source, text) });
  };

  useEffect(() => {
    if (isText && !isBusy && view.current !== null) markProblem(view.current, problem);
  }, [problem, isBusy]);

  return (
    <section class="pane source" aria-label="Source">
      <header>
        <h2>Source</h2>
        <span class="detail">{fileNameOf(source)}</span>
        <Recent workbench={workbench} />
        <Select<Language>
          label="Language"
          isLabelHidden
          value={language}
          titles={isText ? TEXT_LANGUAGES : { spv }}
          disabled={!isText}
          onChange={(chosen) => workbench.change({ source: { ...source, language: chosen } })}
        />
      </header>
      {isText ? (
        <Code
          label="Shader source"
          text={content}
          syntax={syntaxOf(language)}
          subject={name}
          viewRef={view}
          litLine={litLine}
          onEdit={edit}
        />
      ) : (
        <Binary
          spirv={content}
          litLine={litLine}
          onPaste={(text) => edit(text, true)}
          onEditAsIr={(text) => workbench.replace({ source: { name, language: 'bir', content: text } })}
        />
      )}
      <div role="alert">
        {problem && (
          <ProblemBar
            problem={problem}
            onGo={() => view.current && goToProblem(view.current, problem)}
            onRetry={onRetry}
          />
        )}
      </div>
    </section>
  );
}

interface BinaryProps {
  readonly spirv: Uint8Array;
  readonly litLine: number;
  onPaste(text: string): void;
  onEditAsIr(text: string): void;
}

function Binary({ spirv, litLine, onPaste, onEditAsIr }: BinaryProps): VNode {
  const list = useCallback<Task<Optimizer, string>>((api) => api.list(spirv), [spirv]);
  const { value = '', isFresh } = useBackground(listing, list);
  const text = isFresh ? value : '';
  const paste = ({ clipboardData }: ClipboardEvent): void => {
    const pastedText = clipboardData?.getData('text');
    if (pastedText) onPaste(pastedText);
  };
  return (
    <div class="body" onPaste={paste}>
      <p class="caption">
        <span>{counted(spirv.length, 'byte')}, shown as IR. Pasting replaces it.</span>
        <button type="button" disabled={!isFresh} onClick={() => onEditAsIr(text)}>
          Edit as IR
        </button>
      </p>
      <Code label="Shader source" text={text} syntax={IR} subject={spirv} litLine={litLine} />
    </div>
  );
}

interface ProblemProps {
  readonly problem: Problem;
  onGo(): void;
  onRetry(): void;
}

function ProblemBar({ problem: { reason, place, isNotLoaded }, onGo, onRetry }: ProblemProps): VNode {
  return (
    <p class="problem">
      {place &&
        ('line' in place ? (
          <button type="button" onClick={onGo}>
            Line {place.line}
          </button>
        ) : (
          <b>Word {place.word}</b>
        ))}
      {isNotLoaded && (
        <button type="button" onClick={onRetry}>
          Try again
        </button>
      )}{' '}
      <span>{isNotLoaded ? `${reason}. Check the connection.` : reason}</span>
    </p>
  );
}

function syntaxOf(language: Language): Extension {
  return isGlsl(language) ? GLSL : language === 'wgsl' ? WGSL : IR;
}
