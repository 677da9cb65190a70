-- These are set for a claim under --min-confidence, so that a lower floor can take it in as it
-- came. position is its place in the answer about the subject that was asked.
ALTER TABLE rejected ADD COLUMN asked INTEGER REFERENCES entity;
ALTER TABLE rejected ADD COLUMN position INTEGER;
ALTER TABLE rejected ADD COLUMN stated INTEGER REFERENCES name;
ALTER TABLE rejected ADD COLUMN is_entity INTEGER;
ALTER TABLE rejected ADD COLUMN description TEXT;

-- How surely a seed leads to an entity, from 0 to 1. It orders the entities of one depth.
ALTER TABLE entity ADD COLUMN closeness REAL NOT NULL DEFAULT 0;
CREATE INDEX entity_in_line ON entity (depth, closeness DESC) WHERE state = 'waiting';
