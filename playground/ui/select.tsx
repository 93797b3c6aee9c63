import type { VNode } from 'preact';
import { useId } from 'preact/hooks';

interface Props<Value extends string> {
  readonly label: string;
  /** For a menu whose place says what it is. Screen readers still get the label. */
  readonly isLabelHidden?: boolean;
  readonly value: Value;
  readonly titles: Readonly<Partial<Record<Value, string>>>;
  readonly disabled?: boolean;
  onChange(value: Value): void;
}

export function Select<Value extends string>({
  label,
  isLabelHidden,
  value,
  titles,
  disabled,
  onChange,
}: Props<Value>): VNode {
  const id = useId();
  return (
    <div class="field">
      <label for={id} class={isLabelHidden ? 'unseen' : ''}>
        {label}
      </label>
      <select
        id={id}
        value={value}
        disabled={disabled}
        onChange={(event) => onChange(event.currentTarget.value as Value)}
      >
        {(Object.keys(titles) as Value[]).map((key) => (
          <option key={key} value={key}>
            {titles[key]}
          </option>
        ))}
      </select>
    </div>
  );
}
