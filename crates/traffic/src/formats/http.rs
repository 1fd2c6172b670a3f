//! HAR files and the MCP Inspector's exports.

use std::borrow::Cow;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use jiff::{SignedDuration, Timestamp};

use super::timeline::{Event, Stream};
use super::{Context, Reader};
use crate::json::{Json, Object};
use crate::message::{At, Body, Digest, Message, Side};

const SESSION_HEADER: &str = "mcp-session-id";
/// The status of a POST whose response, if any, comes on another stream.
const ACCEPTED: u16 = 202;

struct Exchange<'a> {
    url: Cow<'a, str>,
    session: Json<'a>,
    request: Cow<'a, str>,
    status: Option<u16>,
    response: Cow<'a, str>,
    milliseconds: Json<'a>,
}

impl Reader {
    pub(super) fn har_entry(&mut self, entry: &Object, context: Context) {
        let (request, response) = (entry.get("request").object(), entry.get("response").object());
        let exchange = Exchange {
            url: request.get("url").text().unwrap_or_default(),
            session: session_in(response.get("headers")).or(session_in(request.get("headers"))),
            request: har_body(request.get("postData")),
            status: response.get("status").scalar(),
            response: har_body(response.get("content")),
            milliseconds: entry.get("time"),
        };
        self.exchange(&exchange, context.at_time(entry.get("startedDateTime").time()));
    }

    pub(super) fn inspector_exchange(&mut self, entry: &Object, context: Context) {
        let text = |key| entry.get(key).text().unwrap_or_default();
        let exchange = Exchange {
            url: text("url"),
            session: session_in(entry.get("responseHeaders"))
                .or(session_in(entry.get("requestHeaders"))),
            request: text("requestBody"),
            status: entry.get("responseStatus").scalar(),
            response: text("responseBody"),
            milliseconds: entry.get("duration"),
        };
        self.exchange(&exchange, context);
    }

    fn exchange(&mut self, exchange: &Exchange, context: Context) {
        self.suggest(context);
        let (channel, at) = (channel_of(exchange), context.at);
        let mut posted = self.messages_in(&exchange.request, context);
        let mut returned = self.messages_in(&exchange.response, context);
        let mut request = None;
        if let [message] = &mut posted[..]
            && !message.body.is_response()
            && message.id.is_some()
            && exchange.status != Some(ACCEPTED)
        {
            // Clients without a session all count from 0, but an exchange pairs its own messages.
            request = Some(channel.and(&self.records_read.to_string()));
            message.id = request;
            if !returned.iter().any(|message| message.body.is_response()) {
                self.lacks_payloads |= returned.is_empty();
                returned.push(Message { from: None, id: request, body: Body::Lost });
            }
            let responses = returned.iter_mut().filter(|message| message.body.is_response());
            responses.for_each(|response| response.id = request);
        }
        for mut message in posted {
            message.from = Some(Side::Client);
            self.timeline.push(Event { message, channel, at, stream: None });
        }
        let end = after(at.time, exchange.milliseconds);
        for (index, mut message) in returned.into_iter().enumerate() {
            message.from = Some(Side::Server);
            let stream = Some(Stream { request, end, is_first_event: index == 0 });
            self.timeline.push(Event { message, channel, at, stream });
        }
        self.flush_full_timeline();
    }

    /// A body is one message, a batch of them, or server-sent events.
    fn messages_in(&mut self, body: &str, context: Context) -> Vec<Message> {
        if !body.contains("\"jsonrpc\"") {
            return Vec::new();
        }
        let mut messages = Vec::new();
        for text in payloads(body.trim_start_matches('\u{feff}').trim_start()) {
            match self.decoder.messages(&text) {
                Ok(found) => messages.extend(found),
                Err(fault) => self.ledger.skip(fault),
            }
        }
        messages.iter().for_each(|_| self.count(context));
        messages
    }

    pub(super) fn inspector_entry(&mut self, entry: &Object, context: Context) {
        self.suggest(context);
        let origin = serde_json::from_str::<Side>(entry.get("origin").raw()).ok();
        let channel = context.channel.key;
        let Some(mut message) = self.decoder.message(entry.get("message").raw()) else { return };
        message.from = message.from.or(origin);
        let responder = message.from.map(Side::other);
        self.count(context);
        self.timeline.push(Event { message, channel, at: context.at, stream: None });
        // The Inspector pairs by id alone, so a response's own shape counts for more than its place.
        if let Some(mut message) = self.decoder.message(entry.get("response").raw()) {
            self.count(context);
            message.from = message.from.or(responder);
            let at = At { time: after(context.at.time, entry.get("duration")), ..context.at };
            let mut event = Event { channel, at, stream: None, message };
            if event.message.from == Some(Side::Server) {
                event.at.time.take_if(|_| !entry.has("duration"));
                self.timeline.push_late(event);
            } else {
                self.timeline.push(event);
            }
        }
        self.flush_full_timeline();
    }

    fn flush_full_timeline(&mut self) {
        if self.timeline.is_full() {
            self.timeline.flush(&mut self.connections, &mut self.ledger);
        }
    }
}

fn after(start: Option<Timestamp>, milliseconds: Json) -> Option<Timestamp> {
    let seconds = milliseconds.scalar::<f64>().unwrap_or(0.0).max(0.0) / 1e3;
    start?.checked_add(SignedDuration::try_from_secs_f64(seconds).ok()?).ok()
}

fn har_body(content: Json) -> Cow<str> {
    let content = content.object();
    let text = content.get("text").text().unwrap_or_default();
    if !content.get("encoding").is("base64") {
        return text;
    }
    let bytes = BASE64_STANDARD.decode(text.as_bytes()).unwrap_or_default();
    Cow::Owned(String::from_utf8_lossy(&bytes).into_owned())
}

/// Headers are a list of names and values in HAR, and an object in the Inspector.
fn session_in(headers: Json) -> Json {
    let listed = headers.items().into_iter();
    let listed =
        listed.map(|header| (header.get("name").raw().trim_matches('"'), header.get("value")));
    let mut all = listed.chain(headers.object().0);
    all.find(|(name, _)| name.eq_ignore_ascii_case(SESSION_HEADER)).unwrap_or_default().1
}

/// The 2024 transport names its session in the POST address, which the stream's first event gives.
fn channel_of(exchange: &Exchange) -> Digest {
    let endpoint = || {
        let event = exchange.response.trim_start().strip_prefix("event:")?.trim_start();
        event.strip_prefix("endpoint")?.lines().nth(1)
    };
    let address = endpoint().unwrap_or(&exchange.url);
    let in_query = ["sessionId=", "session_id="].iter().find_map(|key| address.split_once(key));
    let session = exchange.session.text().or_else(|| Some(in_query?.1.split('&').next()?.into()));
    Digest::of(session.as_deref().or(exchange.url.split('?').next()).unwrap_or_default())
}

fn payloads(body: &str) -> Vec<Cow<'_, str>> {
    if body.starts_with(['{', '[']) {
        return vec![body.into()];
    }
    let mut events = Vec::new();
    let mut data: Option<Cow<str>> = None;
    for line in body.lines().flat_map(|line| line.split('\r')).chain([""]) {
        match (line.strip_prefix("data:"), &mut data) {
            (Some(more), Some(data)) => data.to_mut().push_str(more),
            (Some(first), None) => data = Some(first.trim_start().into()),
            (None, _) if line.is_empty() => events.extend(data.take()),
            (None, _) => {}
        }
    }
    events
}
