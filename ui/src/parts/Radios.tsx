import { type ReactNode, useId } from "react";

type Props = {
  legend: string;
  className?: string;
  options: { value: string; label: string; mark?: ReactNode; meaning?: string }[];
  value: string;
  onChange: (value: string) => void;
};

export function Radios({ legend, className, options, value, onChange }: Props) {
  const name = useId();
  return (
    <fieldset>
      <legend>{legend}</legend>
      <div className={`radios ${className ?? ""}`}>
        {options.map((option) => (
          <label key={option.value} data-checked={option.value === value}>
            <input
              type="radio"
              name={name}
              checked={option.value === value}
              onChange={() => onChange(option.value)}
            />
            <span>
              <strong>{option.label}</strong> {option.mark}
            </span>
            {option.meaning && <span className="muted small">{option.meaning}</span>}
          </label>
        ))}
      </div>
    </fieldset>
  );
}
