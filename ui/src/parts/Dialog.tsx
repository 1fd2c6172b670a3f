import { X } from "lucide-react";
import { type ReactNode, useId } from "react";
import { Modal } from "./Modal";

type Props = {
  title: string;
  subtitle?: string;
  className?: string;
  footer: ReactNode;
  onSubmit: () => void;
  onClose: () => void;
  children: ReactNode;
};

/** A modal form. */
export function Dialog({ title, subtitle, className, footer, onSubmit, onClose, children }: Props) {
  const titleId = useId();
  return (
    <Modal className={className} aria-labelledby={titleId} onClose={onClose}>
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
    </Modal>
  );
}
