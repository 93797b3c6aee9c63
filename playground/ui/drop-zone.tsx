import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';

/** The whole page takes a dropped file. It listens on the way down, before the editors can. */
export function DropZone({
  children,
  onDrop,
}: {
  readonly children: ComponentChildren;
  onDrop(file: File): void;
}): VNode {
  const [isOver, setOver] = useState(false);
  const hover = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    event.stopPropagation();
    setOver(event.type === 'dragover');
    const file = event.dataTransfer.files[0];
    if (event.type === 'drop' && file !== undefined) onDrop(file);
  };
  return (
    <div class="page" onDragOverCapture={hover} onDragLeaveCapture={hover} onDropCapture={hover}>
      {children}
      {isOver && <div class="drop-hint">Drop a WGSL, GLSL or SPIR-V file</div>}
    </div>
  );
}
