import { Square, SquareCheck } from "lucide-react";
import type { Ticket, TicketBlock, TicketSpan } from "../bindings";
import { Some } from "../parts/Some";
import { WebLink } from "../parts/WebLink";

/** A ticket as its tracker will show it. */
export function TicketPreview({ ticket }: { ticket: Ticket }) {
  return (
    <article className="ticket">
      <h3>{ticket.title}</h3>
      {ticket.sections.map(({ heading, blocks }) => (
        <section key={heading}>
          {heading && <h4>{heading}</h4>}
          <Some items={blocks} atFirst={9}>
            {(block, index) => <Block key={index} block={block} />}
          </Some>
        </section>
      ))}
    </article>
  );
}

function Block({ block }: { block: TicketBlock }) {
  switch (block.kind) {
    case "paragraph":
      return <p>{block.content.map(span)}</p>;
    case "bullets":
      return <ul className="bullets">{block.content.map(item)}</ul>;
    case "steps":
      return <ol className="bullets">{block.content.map(item)}</ol>;
    case "checklist":
      return (
        <ul>
          {block.content.map(({ is_done, line }, index) => (
            <li key={index} className="toned">
              {is_done ? <SquareCheck aria-label="Done" /> : <Square />}
              <span>{line.map(span)}</span>
            </li>
          ))}
        </ul>
      );
    case "diagram":
      return <p className="muted">A Mermaid diagram of the path stands here.</p>;
  }
}

function item(line: TicketSpan[], key: number) {
  return <li key={key}>{line.map(span)}</li>;
}

function span(part: TicketSpan, key: number) {
  switch (part.kind) {
    case "label":
      return <strong key={key}>{part.text}: </strong>;
    case "code":
      return <code key={key}>{part.text}</code>;
    case "place":
    case "link":
      return (
        <WebLink key={key} address={part.kind === "place" ? part.address : part.text}>
          {part.text}
        </WebLink>
      );
    default:
      return part.text;
  }
}
