-- JSON, encrypted if locked; NULL until a file from an earlier format is read again.
ALTER TABLE documents ADD COLUMN metadata TEXT;

-- An event is replayed by the rules of the format in which it was recorded.
ALTER TABLE events ADD COLUMN format INTEGER NOT NULL DEFAULT 2;
ALTER TABLE events ADD COLUMN undoes INTEGER;  -- the event that this one takes back
ALTER TABLE events ADD COLUMN request TEXT;    -- the sender's name for it, so a repeat does nothing
CREATE UNIQUE INDEX events_by_request ON events (document, request) WHERE request NOT NULL;
CREATE INDEX events_undone ON events (document, undoes) WHERE undoes NOT NULL;
CREATE INDEX tasks_by_state ON tasks (state, kind, document);

-- Each page as it now stands. All of it follows from the readings and the events.
CREATE TABLE pages (
    id INTEGER PRIMARY KEY,
    document INTEGER NOT NULL REFERENCES documents,
    page INTEGER NOT NULL,
    reading INTEGER NOT NULL,
    revision INTEGER NOT NULL,  -- its newest event
    source TEXT NOT NULL,
    status TEXT NOT NULL,
    reviewer TEXT,
    has_figures INTEGER NOT NULL,  -- whether it may have doubtful ones
    data TEXT,                  -- JSON, encrypted if locked; NULL where the events must be replayed
    UNIQUE (document, page)
);

-- The text of each row of `pages`, under its id. A locked document has none here.
CREATE VIRTUAL TABLE texts USING fts5(text);

-- Better scans of single pages. The file and the picture are encrypted if the document is locked.
CREATE TABLE scans (
    reading INTEGER PRIMARY KEY,
    document INTEGER NOT NULL REFERENCES documents,
    event INTEGER NOT NULL,
    page_in_file INTEGER NOT NULL,
    file BLOB NOT NULL,
    jpeg BLOB NOT NULL
);
CREATE INDEX scans_by_document ON scans (document);

-- Files that were handed to the app. One that is still to be read lies in uploads/, under its id.
CREATE TABLE uploads (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    sha256 TEXT,
    state TEXT NOT NULL,        -- waiting, done or failed
    finds_fields INTEGER NOT NULL,
    duplicate INTEGER NOT NULL,
    pages INTEGER NOT NULL DEFAULT 0,
    document INTEGER,
    error TEXT,
    needs_password INTEGER NOT NULL DEFAULT 0
);

-- All that is left of a removed document. Its id is never given to another.
CREATE TABLE removals (
    document INTEGER PRIMARY KEY,
    time TEXT NOT NULL,
    reviewer TEXT NOT NULL,
    name TEXT NOT NULL,
    sha256 TEXT NOT NULL
);
CREATE TRIGGER removals_are_not_changed BEFORE UPDATE ON removals
BEGIN SELECT RAISE(ABORT, 'the audit record is append-only'); END;
CREATE TRIGGER removals_are_not_deleted BEFORE DELETE ON removals
BEGIN SELECT RAISE(ABORT, 'the audit record is append-only'); END;
