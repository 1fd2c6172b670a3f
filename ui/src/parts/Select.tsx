import { ChevronDown } from "lucide-react";
import { type ComponentProps, useState } from "react";

export type Options<T> = readonly (readonly [value: T, label: string])[];

type Props<T> = Omit<ComponentProps<"select">, "onChange" | "value"> & {
  options: Options<T>;
  value: T;
  onChange: (value: T) => void;
};

const mostAtOnce = 30;

export function Select<T extends string>({ options, onChange, className, ...select }: Props<T>) {
  // Each option is measured at every layout, so a long list is whole only while it is used.
  const [isInUse, setIsInUse] = useState(false);
  const isWhole = isInUse || options.length <= mostAtOnce;
  const drawn = isWhole
    ? options
    : options.filter(([value], index) => index === 0 || value === select.value);
  return (
    <span className={`select ${className ?? ""}`}>
      <select
        {...select}
        className="input"
        onMouseDown={() => setIsInUse(true)}
        onFocus={() => setIsInUse(true)}
        onBlur={() => setIsInUse(false)}
        onChange={({ target }) => {
          setIsInUse(target === document.activeElement);
          onChange(drawn[target.selectedIndex]![0]);
        }}
      >
        {drawn.map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown />
    </span>
  );
}
