//! The stated limits, and the bounds that keep memory flat however long a log is.

pub const MAX_RECORD_BYTES: usize = 64 << 20;
pub const MAX_SETTINGS_BYTES: u64 = 10 << 20;
pub const MAX_DEPTH: usize = 256;
/// The toml crate's own, which cannot be set.
pub const MAX_TOML_DEPTH: usize = 80;
/// Messages, blocks and tools. Each takes more room in memory than the `{}` that can stand for it.
pub const MAX_ITEMS_IN_RECORD: usize = 500_000;
pub const MAX_NAME_CHARS: usize = 128;
/// Repetitive logs shrink about 200-fold, and gzip cannot pass about 1,030.
pub const MAX_GZIP_RATIO: u64 = 500;
/// What a line counts for in that ratio, beyond its bytes. Empty ones take time too.
pub const LINE_WEIGHT: u64 = 32;
/// How long a named pipe may wait for its writer.
pub const PIPE_PATIENCE: std::time::Duration = std::time::Duration::from_secs(3);

/// Past these the oldest is closed with what is known of it.
pub const MAX_CONNECTIONS: usize = 512;
pub const MAX_OPEN_REQUESTS: usize = 1024;
pub const MAX_OPEN_OPERATIONS: usize = 128;
/// Records that are held back to be put in order: HTTP exchanges, spans and audit events.
pub const MAX_HELD_RECORDS: usize = 50_000;

/// Servers, clients, tools and shapes of operation in one log, together.
pub const MAX_DISTINCT_FACTS: usize = 20_000;
/// Past this many shapes, a new one loses the details that vary most.
pub const MAX_DETAILED_SHAPES: usize = 5_000;
pub const MAX_NAMES_IN_OPERATION: usize = 512;
