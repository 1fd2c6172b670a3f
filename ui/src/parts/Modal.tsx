import { type ComponentProps, useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import { createPortal } from "react-dom";

const controls = ":is(button, input, select, [tabindex='0']):not(:disabled, [hidden] *)";

type Props = Omit<ComponentProps<"dialog">, "onClose"> & { onClose: () => void };

/**
 * Holds the keys and the pointer while it is mounted. The focus starts on `data-first-focus`.
 * `showModal` would do that too, but restyles the whole screen as it opens and again as it closes.
 */
export function Modal({ className, onClose, ...dialog }: Props) {
  const ref = useRef<HTMLDialogElement>(null);
  const focusAt = (index: number) =>
    [...ref.current!.querySelectorAll<HTMLElement>(controls)].at(index)?.focus();

  useLayoutEffect(() => {
    const opener = document.activeElement;
    const first = ref.current!.querySelector<HTMLElement>("[data-first-focus]");
    (first ?? ref.current!.querySelector<HTMLElement>(controls))?.focus();
    return () =>
      queueMicrotask(() => {
        const isLost = document.activeElement === document.body;
        if (isLost && opener instanceof HTMLElement) opener.focus({ preventScroll: true });
      });
  }, []);

  const onKeyDown = useEffectEvent(({ key, isComposing }: KeyboardEvent) => {
    if (key === "Escape" && !isComposing) onClose();
  });
  // A screen that arrives behind the dialog takes the focus to its title.
  const onFocus = useEffectEvent(({ target, relatedTarget }: FocusEvent) => {
    if (!ref.current || (target as Element).closest(".backdrop")) return;
    if (ref.current.contains(relatedTarget as Node)) (relatedTarget as HTMLElement).focus();
    else focusAt(0);
  });
  useEffect(() => {
    const stop = new AbortController();
    const options = { signal: stop.signal };
    // A key that opened the dialog has been handled, and is still on its way up.
    window.addEventListener("keydown", (it) => it.defaultPrevented || onKeyDown(it), options);
    window.addEventListener("focusin", (it) => onFocus(it), options);
    return () => stop.abort();
  }, []);

  /* oxlint-disable jsx-a11y/no-noninteractive-tabindex -- the two ends send Tab round */
  return createPortal(
    <div className="backdrop">
      <span tabIndex={0} onFocus={() => focusAt(-1)} />
      <dialog
        {...dialog}
        ref={ref}
        className={`dialog ${className ?? ""}`}
        tabIndex={-1}
        open
        aria-modal
      />
      <span tabIndex={0} onFocus={() => focusAt(0)} />
    </div>,
    // Not the body, where a last child that comes or goes restyles the one before it.
    document.querySelector("#modal")!,
  );
}
