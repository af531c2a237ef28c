CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    sha256 TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    page_count INTEGER NOT NULL,
    attachments TEXT NOT NULL,  -- JSON
    profile TEXT NOT NULL       -- JSON, as it stood when the file was first read
);

-- What the machine read. A page's newest reading is its current one.
CREATE TABLE readings (
    id INTEGER PRIMARY KEY,
    document INTEGER NOT NULL REFERENCES documents,
    page INTEGER NOT NULL,
    source TEXT NOT NULL,
    status TEXT NOT NULL,
    data TEXT NOT NULL          -- JSON, as in the JSON output
);
CREATE INDEX readings_by_page ON readings (document, page);

-- The audit record. Corrections exist only here, and are replayed over the readings.
CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    time TEXT NOT NULL,
    document INTEGER NOT NULL REFERENCES documents,
    page INTEGER,
    reviewer TEXT,              -- NULL for what the machine did
    action TEXT NOT NULL,
    detail TEXT NOT NULL        -- JSON
);
CREATE INDEX events_by_page ON events (document, page);

CREATE TABLE tasks (
    id INTEGER PRIMARY KEY,
    document INTEGER NOT NULL REFERENCES documents,
    kind TEXT NOT NULL,         -- page, spot-check or field
    subject TEXT NOT NULL,      -- the page's number or the field's name
    page INTEGER,
    message TEXT NOT NULL,
    state TEXT NOT NULL,        -- open, rescan or done
    UNIQUE (document, kind, subject)
);

CREATE TABLE pictures (
    document INTEGER NOT NULL REFERENCES documents,
    page INTEGER NOT NULL,
    jpeg BLOB NOT NULL,
    PRIMARY KEY (document, page)
);

CREATE TRIGGER events_are_not_changed BEFORE UPDATE ON events
BEGIN SELECT RAISE(ABORT, 'the audit record is append-only'); END;
CREATE TRIGGER events_are_not_deleted BEFORE DELETE ON events
BEGIN SELECT RAISE(ABORT, 'the audit record is append-only'); END;
CREATE TRIGGER readings_are_not_changed BEFORE UPDATE ON readings
BEGIN SELECT RAISE(ABORT, 'readings are append-only'); END;
CREATE TRIGGER readings_are_not_deleted BEFORE DELETE ON readings
BEGIN SELECT RAISE(ABORT, 'readings are append-only'); END;
