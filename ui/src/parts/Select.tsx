import { ChevronDown } from "lucide-react";
import { type ComponentProps, useState } from "react";

export type Options<T> = readonly (readonly [value: T, label: string])[];

type Props<T> = Omit<ComponentProps<"select">, "onChange" | "value"> & {
  options: Options<T>;
  value: T;
  onChange: (value: T) => void;
};

const mostAtOnce = 30;

const option = ([value, label]: Options<string>[number]) => (
  <option key={value} value={value}>
    {label}
  </option>
);

export function Select<T extends string>({ options, onChange, className, ...select }: Props<T>) {
  // Each option is measured at every layout, so a long list is whole only while it is used.
  const [isInUse, setIsInUse] = useState(false);
  const isLong = options.length > mostAtOnce;
  const drawn =
    isInUse || !isLong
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
        {isLong && isInUse ? (
          <>
            {option(options[0]!)}
            {/* A group goes in at once. One by one, each option has the list counted again. */}
            <optgroup label={`${(options.length - 1).toLocaleString("en")} to choose from`}>
              {options.slice(1).map(option)}
            </optgroup>
          </>
        ) : (
          drawn.map(option)
        )}
      </select>
      <ChevronDown />
    </span>
  );
}
