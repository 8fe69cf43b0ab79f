PRAGMA journal_mode = wal;
PRAGMA foreign_keys = off;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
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
INSERT INTO "activity" VALUES(1,1798518082457,'Claude','read_file','read','refused','tried to read Diary','["Diary"]','A privacy rule hides it. You can change the rules on the Folders page.','nothing','[]',NULL,0);
INSERT INTO "activity" VALUES(2,1798518082482,'Claude','read_file','read','done','read plan.txt','["{home}/R/plan.txt"]',NULL,'nothing','[]',NULL,0);
INSERT INTO "activity" VALUES(3,1798518082492,'Claude','write','change','done','rewrote 2 items','["{home}/R/plan.txt","{home}/R/new.txt"]',NULL,'available','[]',2,0);
INSERT INTO "activity" VALUES(4,1798518082514,'Claude','write','change','done','renamed scan.txt to lease.txt','["{home}/R/Inbox/scan.txt","{home}/R/Inbox/lease.txt"]',NULL,'available','[]',3,0);
INSERT INTO "activity" VALUES(5,1798518082521,'Claude','write','change','done','renamed Inbox to Archive','["{home}/R/Inbox","{home}/R/Archive"]',NULL,'available','[]',4,0);
INSERT INTO "activity" VALUES(6,1798518082531,'Claude','write','change','done','added to notes.txt','["{home}/R/notes.txt"]',NULL,'available','[]',5,0);
INSERT INTO "activity" VALUES(7,1798518082540,'Claude','undo','undo','done','undid “Claude added to notes.txt”','["{home}/R/notes.txt"]',NULL,'undone','[6]',6,0);
INSERT INTO "activity" VALUES(8,1798518082557,'Claude','undo','undo','done','undid an undo','["{home}/R/notes.txt"]',NULL,'available','[7]',7,0);
INSERT INTO "activity" VALUES(9,1798518082568,'Claude','write','change','done','deleted Old','["{home}/R/Old"]',NULL,'undone','[]',8,0);
INSERT INTO "activity" VALUES(10,1798518082579,'Claude','undo','undo','done','undid “Claude deleted Old”','["{home}/R/Old"]',NULL,'available','[9]',9,0);
INSERT INTO "activity" VALUES(11,1798518082589,'Claude','write','change','done','deleted new.txt','["{home}/R/new.txt"]',NULL,'available','[]',10,0);
CREATE TABLE kept (
    path      TEXT PRIMARY KEY,
    root      TEXT NOT NULL,
    bytes     INTEGER NOT NULL,
    last_used INTEGER NOT NULL
);
INSERT INTO "kept" VALUES('{home}/.porchlight/undo/contents/41d8846da420f79897c4bd6460c84be9a792c2428f2c21bc8fc3cf45af0d00e7','{home}/.porchlight/undo/contents',10,1798518082502);
INSERT INTO "kept" VALUES('{home}/.porchlight/undo/contents/550548a9fd7719ea295366947a7c95f6d29ce08a09f97b3c5eee822f3b5dd55f','{home}/.porchlight/undo/contents',17,1798518082546);
INSERT INTO "kept" VALUES('{home}/.porchlight/undo/contents/8ffbc5ce0c47cdcc078de0ca9dcec4722b4c611355976783edc97cd1c8b3f1aa','{home}/.porchlight/undo/contents',8,1798518082562);
INSERT INTO "kept" VALUES('{home}/.porchlight/undo/removed/3400ea22fc1e70fca59a90e1','{home}/.porchlight/undo/removed',3,1798518082591);
CREATE TABLE steps (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    entry   INTEGER NOT NULL REFERENCES activity,
    pending INTEGER NOT NULL,
    path    TEXT NOT NULL,
    kept    TEXT,
    step    TEXT NOT NULL                         -- JSON
);
INSERT INTO "steps" VALUES(1,3,0,'{home}/R/plan.txt','{home}/.porchlight/undo/contents/41d8846da420f79897c4bd6460c84be9a792c2428f2c21bc8fc3cf45af0d00e7','{"step":"rewrite","at":{"root":"{home}/R","path":"{home}/R/plan.txt"},"old":"41d8846da420f79897c4bd6460c84be9a792c2428f2c21bc8fc3cf45af0d00e7","new":"73083533534e98cac26c038b0152b934b2b73fba2f71e1bf704f1e810da984d2","modified":"2020-09-13T12:26:40Z","mode":420,"draft":".porchlight-tmp-9bbf3e4db6612b98"}');
INSERT INTO "steps" VALUES(2,3,0,'{home}/R/new.txt',NULL,'{"step":"create","at":{"root":"{home}/R","path":"{home}/R/new.txt"},"fingerprint":"b20ab0a020a48d349e0c64d109c441f87c9bc43d49fc701c4a5f6f1b16aa4e32"}');
INSERT INTO "steps" VALUES(3,4,0,'{home}/R/Inbox/lease.txt',NULL,'{"step":"move","from":{"root":"{home}/R","path":"{home}/R/Inbox/scan.txt"},"at":{"root":"{home}/R","path":"{home}/R/Inbox/lease.txt"}}');
INSERT INTO "steps" VALUES(4,5,0,'{home}/R/Archive',NULL,'{"step":"move","from":{"root":"{home}/R","path":"{home}/R/Inbox"},"at":{"root":"{home}/R","path":"{home}/R/Archive"}}');
INSERT INTO "steps" VALUES(5,6,0,'{home}/R/notes.txt','{home}/.porchlight/undo/contents/8ffbc5ce0c47cdcc078de0ca9dcec4722b4c611355976783edc97cd1c8b3f1aa','{"step":"rewrite","at":{"root":"{home}/R","path":"{home}/R/notes.txt"},"old":"8ffbc5ce0c47cdcc078de0ca9dcec4722b4c611355976783edc97cd1c8b3f1aa","new":"550548a9fd7719ea295366947a7c95f6d29ce08a09f97b3c5eee822f3b5dd55f","modified":"2020-09-13T12:26:40Z","mode":420,"draft":".porchlight-tmp-f170cbe0464fce39"}');
INSERT INTO "steps" VALUES(6,7,0,'{home}/R/notes.txt','{home}/.porchlight/undo/contents/550548a9fd7719ea295366947a7c95f6d29ce08a09f97b3c5eee822f3b5dd55f','{"step":"rewrite","at":{"root":"{home}/R","path":"{home}/R/notes.txt"},"old":"550548a9fd7719ea295366947a7c95f6d29ce08a09f97b3c5eee822f3b5dd55f","new":"8ffbc5ce0c47cdcc078de0ca9dcec4722b4c611355976783edc97cd1c8b3f1aa","modified":"2026-12-29T04:21:22.535371651Z","mode":420,"draft":".porchlight-tmp-d7e87d6d8082f432"}');
INSERT INTO "steps" VALUES(7,8,0,'{home}/R/notes.txt','{home}/.porchlight/undo/contents/8ffbc5ce0c47cdcc078de0ca9dcec4722b4c611355976783edc97cd1c8b3f1aa','{"step":"rewrite","at":{"root":"{home}/R","path":"{home}/R/notes.txt"},"old":"8ffbc5ce0c47cdcc078de0ca9dcec4722b4c611355976783edc97cd1c8b3f1aa","new":"550548a9fd7719ea295366947a7c95f6d29ce08a09f97b3c5eee822f3b5dd55f","modified":"2020-09-13T12:26:40Z","mode":420,"draft":".porchlight-tmp-dfd86ad3576c33ca"}');
INSERT INTO "steps" VALUES(8,9,0,'{home}/R/Old','{home}/.porchlight/undo/removed/b9ca28e5b1e93a865c071a94','{"step":"remove","at":{"root":"{home}/R","path":"{home}/R/Old"},"kept":{"root":"{home}/.porchlight/undo/removed","path":"{home}/.porchlight/undo/removed/b9ca28e5b1e93a865c071a94"}}');
INSERT INTO "steps" VALUES(9,10,0,'{home}/R/Old',NULL,'{"step":"restore","at":{"root":"{home}/R","path":"{home}/R/Old"},"kept":{"root":"{home}/.porchlight/undo/removed","path":"{home}/.porchlight/undo/removed/b9ca28e5b1e93a865c071a94"},"fingerprint":"7072701a8892be46bf038e07c73fd5d28b8a6fd53734314e1c88123f15864e9a"}');
INSERT INTO "steps" VALUES(10,11,0,'{home}/R/new.txt','{home}/.porchlight/undo/removed/3400ea22fc1e70fca59a90e1','{"step":"remove","at":{"root":"{home}/R","path":"{home}/R/new.txt"},"kept":{"root":"{home}/.porchlight/undo/removed","path":"{home}/.porchlight/undo/removed/3400ea22fc1e70fca59a90e1"}}');
CREATE TABLE temporaries (
    entry INTEGER NOT NULL REFERENCES activity,
    root  TEXT NOT NULL,
    path  TEXT NOT NULL
);
CREATE INDEX activity_unsettled ON activity (id) WHERE unsettled;
CREATE INDEX activity_changes ON activity (last_step) WHERE last_step IS NOT NULL;
CREATE INDEX steps_by_entry ON steps (entry, pending);
CREATE INDEX steps_by_path ON steps (path);
CREATE INDEX steps_by_kept ON steps (kept) WHERE kept IS NOT NULL;
CREATE INDEX kept_by_age ON kept (last_used);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('activity',11);
INSERT INTO "sqlite_sequence" VALUES('steps',10);
COMMIT;
