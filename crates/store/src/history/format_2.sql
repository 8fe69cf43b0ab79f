-- Undo is recorded step by step, so that what it could not put back stays undoable.
ALTER TABLE steps ADD undone INTEGER NOT NULL DEFAULT 0;
-- Tell the very item that the step found and left from another of the same name.
ALTER TABLE steps ADD mark_before TEXT;
ALTER TABLE steps ADD mark_after TEXT;

-- Which steps of an undo took which step back.
CREATE TABLE reversals (
    step    INTEGER NOT NULL,
    by_step INTEGER NOT NULL,
    -- It put the earlier version under another name, because a later call held its own.
    is_detour INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (by_step, step)
);

ALTER TABLE activity ADD partly_undone INTEGER NOT NULL DEFAULT 0;
ALTER TABLE activity ADD passed_over INTEGER NOT NULL DEFAULT 0; -- an undo has left it, and said so
ALTER TABLE activity ADD remedy TEXT;                            -- JSON
ALTER TABLE activity ADD all_paths TEXT;                         -- a line each, if `paths` lacks some
ALTER TABLE activity ADD effects TEXT;                           -- JSON; without it, they are told from the steps

UPDATE steps SET undone = 1 WHERE entry IN (SELECT id FROM activity WHERE undo = 'undone');

-- Format 1 says only which entries an undo took back, so the steps of each are tied to the other's last.
INSERT OR IGNORE INTO reversals (step, by_step)
    SELECT steps.id, undo.last_step FROM activity AS undo, json_each(undo.undoes) AS undone
    JOIN steps ON steps.entry = undone.value WHERE undo.last_step IS NOT NULL;
INSERT OR IGNORE INTO reversals (step, by_step)
    SELECT undone.last_step, steps.id FROM activity AS undo
    JOIN activity AS undone ON undone.id = undo.undoes ->> 0
    JOIN steps ON steps.entry = undo.id WHERE undone.last_step IS NOT NULL;

UPDATE activity SET all_paths = paths || char(10) || (
    SELECT group_concat(path || char(10) || coalesce(step ->> '$.from.path', ''), char(10)) FROM steps WHERE entry = activity.id
) WHERE last_step IS NOT NULL;
