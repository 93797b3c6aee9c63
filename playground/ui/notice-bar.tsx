import type { VNode } from 'preact';
import type { Workbench } from '../session/workbench.ts';

export function NoticeBar({ workbench }: { readonly workbench: Workbench }): VNode {
  const { notice } = workbench.state;
  const replaced = notice?.replaced;
  return (
    <div class="notices" role="alert">
      {notice && (
        <p class={`notice ${notice.kind}`}>
          <span>{notice.text}</span>
          {replaced && (
            <button type="button" onClick={() => workbench.restore(replaced)}>
              Bring it back
            </button>
          )}
          <button type="button" onClick={() => workbench.tell()}>
            Dismiss
          </button>
        </p>
      )}
    </div>
  );
}
