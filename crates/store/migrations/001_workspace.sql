-- "OFRP", so that another program's database is never taken for a workspace.
PRAGMA application_id = 0x4F465250;

CREATE TABLE sources (
    -- Every save takes a new one, so readers can tell cheaply that the facts have changed.
    revision INTEGER PRIMARY KEY AUTOINCREMENT,
    key      TEXT NOT NULL UNIQUE,
    name     TEXT NOT NULL,
    -- Before the facts, so that it is read without them.
    outline  TEXT NOT NULL,
    source   TEXT NOT NULL
) STRICT;

-- Plans, statements and links name their sources, but have no foreign key to them: they outlive them.
CREATE TABLE plans (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    plan   TEXT NOT NULL
) STRICT;

CREATE TABLE statements (
    slot      TEXT PRIMARY KEY,
    statement TEXT NOT NULL
) STRICT;

CREATE TABLE links (
    name   TEXT PRIMARY KEY COLLATE NOCASE,
    server TEXT NOT NULL
) STRICT;

-- What anchors refer to by digest, in the tables above and in the history.
CREATE TABLE censuses (
    digest INTEGER PRIMARY KEY,
    marks  TEXT NOT NULL
) STRICT;

CREATE TABLE history (
    number   INTEGER PRIMARY KEY AUTOINCREMENT,
    at       TEXT NOT NULL,
    who      TEXT NOT NULL,
    sentence TEXT NOT NULL,
    undoes   INTEGER UNIQUE REFERENCES history (number),
    edits    TEXT
) STRICT;

CREATE TABLE history_of_plans (
    plan  INTEGER NOT NULL,
    event INTEGER NOT NULL REFERENCES history (number),
    PRIMARY KEY (plan, event)
) STRICT, WITHOUT ROWID;

CREATE TABLE counts (
    date    TEXT PRIMARY KEY,
    uses    INTEGER NOT NULL,
    gaps    INTEGER NOT NULL,
    sources INTEGER NOT NULL
) STRICT;

-- For each repository, how its offramp.yaml and the workspace stood when they last agreed.
CREATE TABLE agreements (
    source    TEXT PRIMARY KEY,
    agreement TEXT NOT NULL
) STRICT;

CREATE TABLE exported (
    format TEXT NOT NULL,
    item   TEXT NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (format, item)
) STRICT;

-- What a workspace has one of.
CREATE TABLE singles (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;
