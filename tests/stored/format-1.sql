BEGIN TRANSACTION;
CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    sha256 TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    page_count INTEGER NOT NULL,
    attachments TEXT NOT NULL,  -- JSON
    profile TEXT NOT NULL       -- JSON, as it stood when the file was first read
);
INSERT INTO "documents" VALUES(1,'b38c6299af6f7ca1016f8603f61e14883a3533e8bb1b220b70e9c85ad31dc7d5','<bytes>',1,'[]','{"name": "default", "confidence_floor": 95, "value_floor": 70, "identifier_floor": 50, "spot_check": 0.0, "required_fields": ["opportunity_number", "application_due"], "expected_sections": [], "patterns": {}}');
CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    time TEXT NOT NULL,
    document INTEGER NOT NULL REFERENCES documents,
    page INTEGER,
    reviewer TEXT,              -- NULL for what the machine did
    action TEXT NOT NULL,
    detail TEXT NOT NULL        -- JSON
);
INSERT INTO "events" VALUES(1,'2027-01-04T11:40:41+00:00',1,1,NULL,'read-page','{"reading": 1, "source": "native", "status": "trusted", "reasons": []}');
INSERT INTO "events" VALUES(2,'2027-01-04T11:40:41+00:00',1,NULL,NULL,'read','{"path": "<bytes>", "profile": {"name": "default", "confidence_floor": 95, "value_floor": 70, "identifier_floor": 50, "spot_check": 0.0, "required_fields": ["opportunity_number", "application_due"], "expected_sections": [], "patterns": {}}, "everypage": "0.1.0"}');
INSERT INTO "events" VALUES(3,'2027-01-04T11:40:41+00:00',1,1,'Ada','correct','{"box": [72.15, 81.2, 90.51, 92.2], "before": "The", "after": "Amended", "reading": 1}');
INSERT INTO "events" VALUES(4,'2027-01-04T11:40:41+00:00',1,1,'Ada','approve','{"reading": 1}');
CREATE TABLE pictures (
    document INTEGER NOT NULL REFERENCES documents,
    page INTEGER NOT NULL,
    jpeg BLOB NOT NULL,
    PRIMARY KEY (document, page)
);
INSERT INTO "pictures" VALUES(1,1,X'FFD8FFE000104A46494600010100000100010000');
CREATE TABLE readings (
    id INTEGER PRIMARY KEY,
    document INTEGER NOT NULL REFERENCES documents,
    page INTEGER NOT NULL,
    source TEXT NOT NULL,
    status TEXT NOT NULL,
    data TEXT NOT NULL          -- JSON, as in the JSON output
);
INSERT INTO "readings" VALUES(1,1,1,'native','trusted','{"number":1,"width":612.0,"height":792.0,"source":"native","status":"trusted","reasons":[],"confidence":100.0,"rotation":0,"skew":0.0,"route":"the text layer agrees with the pixels","engine":null,"attachment":null,"reviewer":null,"findings":[],"text":"The awardee will name an auditor.","words":[{"text":"The","x0":72.15,"top":81.2,"x1":90.51,"bottom":92.2,"confidence":100.0,"source":"native","size":11.0,"angle":0.0,"bold":false},{"text":"awardee","x0":94.41,"top":81.2,"x1":135.76,"bottom":92.2,"confidence":100.0,"source":"native","size":11.0,"angle":0.0,"bold":false},{"text":"will","x0":139.41,"top":81.2,"x1":153.79,"bottom":92.2,"confidence":100.0,"source":"native","size":11.0,"angle":0.0,"bold":false},{"text":"name","x0":158.29,"top":81.2,"x1":184.65,"bottom":92.2,"confidence":100.0,"source":"native","size":11.0,"angle":0.0,"bold":false},{"text":"an","x0":188.54,"top":81.2,"x1":199.67,"bottom":92.2,"confidence":100.0,"source":"native","size":11.0,"angle":0.0,"bold":false},{"text":"auditor.","x0":203.83,"top":81.2,"x1":239.17,"bottom":92.2,"confidence":100.0,"source":"native","size":11.0,"angle":0.0,"bold":false}],"blocks":[{"kind":"paragraph","level":0,"continues":false,"box":[72.15,81.2,239.17,92.2],"lines":[[0,6]]}],"tables":[]}');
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
CREATE INDEX readings_by_page ON readings (document, page);
CREATE INDEX events_by_page ON events (document, page);
CREATE TRIGGER events_are_not_changed BEFORE UPDATE ON events
BEGIN SELECT RAISE(ABORT, 'the audit record is append-only'); END;
CREATE TRIGGER events_are_not_deleted BEFORE DELETE ON events
BEGIN SELECT RAISE(ABORT, 'the audit record is append-only'); END;
CREATE TRIGGER readings_are_not_changed BEFORE UPDATE ON readings
BEGIN SELECT RAISE(ABORT, 'readings are append-only'); END;
CREATE TRIGGER readings_are_not_deleted BEFORE DELETE ON readings
BEGIN SELECT RAISE(ABORT, 'readings are append-only'); END;
COMMIT;
PRAGMA user_version = 1;
