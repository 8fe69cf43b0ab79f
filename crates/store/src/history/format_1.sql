-- One row for each call.
CREATE TABLE activity (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    time        INTEGER NOT NULL,
    actor       TEXT NOT NULL,
    tool        TEXT NOT NULL,
    kind        TEXT NOT NULL,
    outcome     TEXT NOT NULL,
    summary     TEXT NOT NULL,
    paths       TEXT NOT NULL,                    -- JSON array
    explanation TEXT,
    undo        TEXT NOT NULL DEFAULT 'nothing',
    undoes      TEXT NOT NULL DEFAULT '[]',       -- JSON array: the entries that this one took back
    last_step   INTEGER,                          -- orders changes by when they happened
    unsettled   INTEGER NOT NULL DEFAULT 0        -- it may have pending steps or temporary files
);
CREATE INDEX activity_unsettled ON activity (id) WHERE unsettled;
CREATE INDEX activity_changes ON activity (last_step) WHERE last_step IS NOT NULL;

-- What each call did to the disk, written before it was done.
CREATE TABLE steps (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    entry   INTEGER NOT NULL REFERENCES activity,
    pending INTEGER NOT NULL,
    path    TEXT NOT NULL,
    kept    TEXT,
    step    TEXT NOT NULL                         -- JSON
);
CREATE INDEX steps_by_entry ON steps (entry, pending);
CREATE INDEX steps_by_path ON steps (path);
CREATE INDEX steps_by_kept ON steps (kept) WHERE kept IS NOT NULL;

-- Earlier contents and deleted items that are held for undo.
CREATE TABLE kept (
    path      TEXT PRIMARY KEY,
    root      TEXT NOT NULL,
    bytes     INTEGER NOT NULL,
    last_used INTEGER NOT NULL
);
CREATE INDEX kept_by_age ON kept (last_used);

CREATE TABLE temporaries (
    entry INTEGER NOT NULL REFERENCES activity,
    root  TEXT NOT NULL,
    path  TEXT NOT NULL
);
