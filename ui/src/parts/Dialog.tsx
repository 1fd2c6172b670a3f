import { X } from "lucide-react";
import { type ReactNode, useId, useLayoutEffect, useRef } from "react";

type Props = {
  title: string;
  subtitle?: string;
  className?: string;
  footer: ReactNode;
  onSubmit: () => void;
  onClose: () => void;
  children: ReactNode;
};

/** Keeps a dialog open for as long as it is mounted. The focus starts on `data-first-focus`. */
export function useModal() {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const [dialog, opener] = [ref.current, document.activeElement];
    // React's own `autoFocus` comes before the dialog is open.
    dialog?.querySelector("[data-first-focus]")?.setAttribute("autofocus", "");
    dialog?.showModal();
    // `close` would hand the focus back too, but only after laying the screen out once more.
    return () =>
      queueMicrotask(() => {
        const isLost = document.activeElement === document.body;
        if (isLost && opener instanceof HTMLElement) opener.focus({ preventScroll: true });
      });
  }, []);
  return ref;
}

/** A modal form. */
export function Dialog({ title, subtitle, className, footer, onSubmit, onClose, children }: Props) {
  const ref = useModal();
  const titleId = useId();
  return (
    <dialog
      ref={ref}
      className={`dialog ${className ?? ""}`}
      aria-labelledby={titleId}
      onCancel={(event) => event.target === ref.current && onClose()}
    >
      <form
        noValidate
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit();
        }}
      >
        <div className="dialog-head">
          <h2 id={titleId}>{title}</h2>
          {subtitle && <p className="muted">{subtitle}</p>}
        </div>
        <div className="dialog-body">{children}</div>
        <div className="dialog-foot actions">{footer}</div>
        <button
          className="button quiet dialog-close"
          type="button"
          aria-label="Close"
          onClick={onClose}
        >
          <X />
        </button>
      </form>
    </dialog>
  );
}
