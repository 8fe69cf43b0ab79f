-- Changes are found, by their path or at all, without going through the other entries.
DROP INDEX steps_by_path;
CREATE INDEX steps_by_path ON steps (path, entry);
CREATE INDEX steps_by_origin ON steps (step ->> '$.from.path', entry) WHERE step ->> '$.from.path' IS NOT NULL;
CREATE INDEX activity_of_changes ON activity (id) WHERE undo != 'nothing' OR outcome = 'running';
