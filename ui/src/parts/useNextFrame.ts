import { useEffect, useState } from "react";

/** Follows `value` once the screen has been painted, so that a slow drawing holds up nothing else. */
export function useNextFrame<T>(value: T): T | undefined {
  const [shown, setShown] = useState<T>();
  useEffect(() => {
    let timer: number | undefined;
    const frame = requestAnimationFrame(() => {
      timer = setTimeout(() => setShown(value));
    });
    return () => {
      cancelAnimationFrame(frame);
      clearTimeout(timer);
    };
  }, [value]);
  return shown;
}
