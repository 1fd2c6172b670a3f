import "./plans.css";

import { skipToken, useQuery } from "@tanstack/react-query";
import { useId, useState } from "react";
import { backend } from "../backend";
import type { OwnerSuggestion, PlanView, ReplacementView } from "../bindings";
import { Field } from "../parts/Field";
import { FormDialog } from "../parts/FormDialog";
import { Radios } from "../parts/Radios";
import { Switch } from "../parts/Switch";
import { announce } from "../parts/Toast";
import { FailureNote } from "../parts/Tone";
import { useForm } from "../parts/useForm";

const fieldOf = {
  invalid_owner: "owner",
  invalid_assignee: "assignee",
  invalid_date: "remove_by",
  invalid_trigger: "trigger",
  invalid_ticket: "ticket",
  invalid_reason: "reason",
  invalid_questions: "open_questions",
  invalid_note: "note",
} as const;

const fields = [...Object.values(fieldOf), "replacement", "temporary_mode"] as const;

type Props = {
  /** Of decisions, generations or plans. With several, a blank field changes nothing. */
  ids: string[];
  name: string;
  /** What a single id has now. */
  plan?: PlanView | null;
  /** Chosen from the start. */
  replacement?: Pick<ReplacementView, "replacement" | "is_temporary">;
  /** Several ids start out under one plan. */
  together?: boolean;
  onClose: () => void;
};

export function choicesFor(ids: string[]) {
  // As one text, since a key is hashed part by part at every drawing.
  return { queryKey: ["choices", ids.join("\n")], queryFn: () => backend.planChoices(ids) };
}

export function wholePlan(key: string | undefined) {
  return { queryKey: ["plan", key], queryFn: key ? () => backend.plan(key) : skipToken } as const;
}

export function PlanDialog({ ids, name, replacement, together, onClose, ...props }: Props) {
  // Saving changes the plan just before the form closes.
  const [plan] = useState(props.plan);
  const owners = useId();
  const isMany = ids.length > 1;
  const [reach, setReach] = useState<"each" | "all">(together ? "all" : "each");
  const choices = useQuery(choicesFor(ids));
  const whole = useQuery(wholePlan(plan?.key));
  const isShared = plan && (whole.data?.covers.length ?? 0) > plan.covers.length;

  const initial = Object.fromEntries(fields.map((field) => [field, plan?.[field] ?? ""]));
  if (replacement) {
    initial[replacement.is_temporary ? "temporary_mode" : "replacement"] = replacement.replacement;
  }
  const form = useForm({
    initial: initial as Typed,
    fieldOf,
    send: (values) => {
      if (!isMany) {
        const meant = isShared && reach === "all" ? [plan.key] : ids;
        return backend.setPlan({ ids: meant, ...values });
      }
      const filled = Object.fromEntries(Object.entries(values).filter(([, it]) => it.trim()));
      return (reach === "all" ? backend.setPlan : backend.editPlans)({ ids, ...filled });
    },
    onSent: (done) => {
      announce(done);
      onClose();
    },
  });

  const blank = isMany ? "Leave as it is" : undefined;
  const option = ({ replacement: value, label, meaning }: ReplacementView) => ({
    value,
    label,
    meaning,
    mark: value === choices.data?.recommended && <span className="recommended">Recommended</span>,
  });

  return (
    <FormDialog
      className="plan-dialog"
      title={`Plan for ${name}`}
      subtitle={isMany ? "What you leave blank stays as it is." : undefined}
      verb="Save plan"
      form={form}
      onClose={onClose}
    >
      {(isMany || isShared) && (
        <Switch
          label="What is changed"
          options={[
            ["each", isMany ? "Keep their plans apart" : "Only this, in a plan of its own"],
            ["all", isMany ? "One plan for all" : `All that ${plan?.key} covers`],
          ]}
          value={reach}
          onChange={setReach}
        />
      )}
      <div className="plan-form">
        <div className="plan-fields">
          <Field label="Owner" list={owners} data-first-focus {...form.field("owner")} />
          <datalist id={owners}>
            {choices.data?.known_owners.map((owner) => (
              <option key={owner}>{owner}</option>
            ))}
          </datalist>
          <Suggestions
            suggestions={choices.data?.suggested_owners ?? []}
            onPick={(owner) => form.set("owner", owner)}
          />
          <Field
            label="Remove by"
            placeholder="YYYY-MM-DD"
            hint={choices.data?.date_hint ?? " "}
            {...form.field("remove_by")}
          />
          <Field label="Or sooner" placeholder="before FastMCP 4" {...form.field("trigger")} />
          <Field label="Assignee" {...form.field("assignee")} />
          <Field label="Ticket link" placeholder="https://" {...form.field("ticket")} />
        </div>
        <div className="plan-fields">
          <FailureNote failure={choices.error} />
          {choices.data && (
            <Radios
              legend="Replacement"
              className="in-pairs replacements"
              options={[
                ...choices.data.replacements.map(option),
                { value: "", label: blank ?? "Undecided" },
              ]}
              {...form.choice("replacement")}
            />
          )}
          {Boolean(choices.data?.temporary_modes.length) && (
            <Radios
              legend="Until then"
              options={[
                { value: "", label: blank ?? "No temporary mode" },
                ...choices.data!.temporary_modes.map((it) => ({ ...option(it), meaning: "" })),
              ]}
              {...form.choice("temporary_mode")}
            />
          )}
        </div>
      </div>
      <div className="plan-notes">
        <Field label="Reason" {...form.field("reason")} />
        <Field label="Open questions" {...form.field("open_questions")} />
        <Field label="Note" {...form.field("note")} />
      </div>
    </FormDialog>
  );
}

type Typed = Record<(typeof fields)[number], string>;

const mostSuggestions = 3;

type SuggestionsProps = { suggestions: OwnerSuggestion[]; onPick: (owner: string) => void };

function Suggestions({ suggestions, onPick }: SuggestionsProps) {
  return suggestions.slice(0, mostSuggestions).map(({ owner, place, line }) => (
    <p key={owner + place} className="suggestion small">
      <button type="button" className="link" onClick={() => onPick(owner)}>
        Use {owner}
      </button>
      <span className="clipped muted" title={line}>
        {place}: <code>{line}</code>
      </span>
    </p>
  ));
}
