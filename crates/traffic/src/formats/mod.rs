//! From records to messages. Each record is recognised by itself, so one file may mix formats,
//! and wrappers may nest.

mod audit;
mod containers;
mod hosts;
mod http;
mod objects;
mod otlp;
mod text;
mod timeline;

use std::path::Path;

use offramp_model::traffic::{Log, LogCoverage, LogFormat, Position, RecordFault, Trail};

use crate::advice;
use crate::correlate::{Channel, Connections};
use crate::decode::Decoder;
use crate::json::is_too_deep;
use crate::ledger::Ledger;
use crate::message::{At, Digest, Message, Side};
use crate::split::Records;

/// How many wrappers and enclosing objects are searched for a message.
const MAX_WRAPPERS: u8 = 10;
/// A trail marks each of its first records, then one in every sixteenth of its length.
const DENSE_MARKS: u64 = 256;

/// What the wrappers around a piece of text have said about it.
#[derive(Clone, Copy, Default)]
struct Context<'a> {
    at: At,
    channel: Channel<'a>,
    from: Option<Side>,
    format: Option<LogFormat>,
    wrappers: u8,
}

impl Context<'_> {
    /// The outermost wrapper names the format.
    fn within(self, format: LogFormat) -> Self {
        Self { format: self.format.or(Some(format)), ..self }
    }

    fn on_channel(mut self, name: &str) -> Self {
        self.channel.key = self.channel.key.and(name);
        self
    }

    fn at_time(mut self, time: Option<jiff::Timestamp>) -> Self {
        self.at.time = time.or(self.at.time);
        self
    }

    fn deeper(self) -> Option<Self> {
        (self.wrappers < MAX_WRAPPERS).then_some(Self { wrappers: self.wrappers + 1, ..self })
    }
}

#[derive(Default)]
pub struct Reader {
    file: String,
    /// The server that the file's path or a status line names.
    label: Option<String>,
    decoder: Decoder,
    ledger: Ledger,
    connections: Connections,
    timeline: timeline::Timeline,
    traces: otlp::Traces,
    audits: audit::Audits,
    partial_lines: containers::PartialLines,
    /// That of the first record that was understood, else what other lines suggest.
    format: Option<LogFormat>,
    suggested_format: Option<LogFormat>,
    /// The host logs messages itself, so a copy on the server's standard error would count twice.
    host_logs_messages: bool,
    lacks_payloads: bool,
    records_read: u64,
    trail: Trail,
    trail_digest: Digest,
    next_mark: u64,
}

impl Records for Reader {
    fn record(&mut self, bytes: &[u8], position: Position) {
        let (text, _) = encoding_rs::UTF_8.decode_with_bom_removal(bytes);
        // A part of a split line may end in a space that belongs to the message.
        let text = text.trim_start_matches([' ', '\t', '\0']).trim_end_matches(['\r', '\n']);
        self.ledger.position = position;
        let (before, label) = (self.records_read, self.label.clone());
        let channel = Channel { key: Digest::default(), label: label.as_deref() };
        self.line(text, Context { at: At { position, time: None }, channel, ..Context::default() });
        if self.records_read > before {
            self.extend_trail(text);
        }
    }

    fn fault(&mut self, fault: RecordFault, position: Position) {
        self.ledger.position = position;
        self.ledger.skip(fault);
    }
}

impl Reader {
    pub fn new(name: &str, path: &Path) -> Self {
        let (suggested_format, label) = hosts::from_path(path).unzip();
        Self { file: name.to_owned(), label: label.flatten(), suggested_format, ..Self::default() }
    }

    /// Takes one record, or the text that a wrapper held.
    fn line(&mut self, text: &str, context: Context) {
        let Some(context) = context.deeper().filter(|_| !text.is_empty()) else { return };
        if is_too_deep(text) {
            self.ledger.skip(RecordFault::TooDeep);
        } else if let Some(message) = self.decoder.message(text) {
            self.deliver(message, context);
        } else if text.contains('\r') && !text.contains('\n') {
            text.split('\r').for_each(|line| self.line(line.trim_start(), context));
        } else if !self.container_line(text, context) && !self.host_line(text, context) {
            self.free_text(text, context);
        }
    }

    fn deliver(&mut self, mut message: Message, context: Context) {
        self.count(context.within(LogFormat::JsonRpc));
        message.from = message.from.or(context.from);
        self.connections.read(context.channel, message, None, context.at, &mut self.ledger);
    }

    fn count(&mut self, context: Context) {
        self.records_read += 1;
        self.format = self.format.or(context.format);
    }

    fn suggest(&mut self, context: Context) {
        self.suggested_format = self.suggested_format.or(context.format);
    }

    fn extend_trail(&mut self, text: &str) {
        self.trail_digest = self.trail_digest.and(text);
        let trail = &mut self.trail;
        trail.records += 1;
        trail.end = self.trail_digest.short();
        if trail.records >= self.next_mark {
            trail.marks.push(trail.end);
            self.next_mark =
                trail.records + if trail.records < DENSE_MARKS { 1 } else { trail.records / 16 };
        }
    }

    /// Notes that the rest of the file could not be read.
    pub fn stop(&mut self, error: &std::io::Error, position: Position) {
        self.ledger.position = position;
        let next_step = advice::for_fault(RecordFault::Unreadable);
        self.ledger.skip_because(RecordFault::Unreadable, || {
            format!("Reading stopped: {error}. {next_step}")
        });
    }

    pub fn finish(mut self) -> Log {
        self.flush_partial_lines();
        self.timeline.flush(&mut self.connections, &mut self.ledger);
        self.connections.close(&mut self.ledger);
        self.traces.flush(usize::MAX, &mut self.ledger);
        self.audits.flush(usize::MAX, &mut self.ledger);
        let format = self.format.or(self.suggested_format).unwrap_or(LogFormat::Unknown);
        let would_show = match format {
            LogFormat::Gateway => false,
            LogFormat::Otlp => self.traces.would_show_sampling(),
            // A client's answers are in the requests that it posts.
            LogFormat::Har => self.records_read > 0,
            _ => self.ledger.hears_server,
        };
        let is_one_sided = self.ledger.has_one_sided_connection;
        let (servers, skipped) = self.ledger.finish();
        let can_show_sampling =
            would_show || servers.iter().any(|server| !server.operations.is_empty());
        let advice = if can_show_sampling {
            advice::for_partial_log(format, is_one_sided, self.lacks_payloads)
        } else {
            Some(advice::for_blind_log(format))
        };
        let (file, records_read) = (self.file, self.records_read);
        let coverage =
            LogCoverage { file, format, can_show_sampling, advice, records_read, skipped };
        Log { coverage, servers, trail: self.trail, is_earlier: false }
    }
}
