import type { VNode } from 'preact';
import type { Notice } from './use-session.ts';

export function NoticeBar({ notice, onDismiss }: { readonly notice?: Notice; onDismiss(): void }): VNode {
  return (
    <div class="notices" role="alert">
      {notice && (
        <p class={`notice ${notice.kind}`}>
          <span>{notice.text}</span>
          <button type="button" onClick={onDismiss}>
            Dismiss
          </button>
        </p>
      )}
    </div>
  );
}
