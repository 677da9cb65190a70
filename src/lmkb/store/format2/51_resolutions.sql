-- Which entity a name with a description stands for, and why. wording is the description's key.
-- entity is null while a model has yet to decide.
CREATE TABLE resolution (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    wording TEXT NOT NULL,
    description TEXT NOT NULL,
    entity INTEGER REFERENCES name,
    reason TEXT,
    reply INTEGER REFERENCES reply,
    UNIQUE (name, wording)
);
CREATE INDEX resolution_by_entity ON resolution (entity) WHERE entity IS NOT NULL;

-- The line of mentions that wait for a model. candidates is JSON, [[name, description], ...].
-- So is ruled_out, which says of each candidate of earlier rounds whether the model was sure.
CREATE TABLE unmatched (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    resolution INTEGER NOT NULL REFERENCES resolution,
    round INTEGER NOT NULL,
    candidates TEXT NOT NULL,
    ruled_out TEXT NOT NULL
);

-- A claim, as JSON, that becomes a fact once its mention is matched.
CREATE TABLE unmatched_claim (
    id INTEGER PRIMARY KEY,
    resolution INTEGER NOT NULL REFERENCES resolution,
    asked INTEGER NOT NULL REFERENCES name,
    claim TEXT NOT NULL
);
CREATE INDEX unmatched_claim_by_resolution ON unmatched_claim (resolution);

-- The terms by which an entity is found as a candidate.
CREATE TABLE term (
    text TEXT,
    name INTEGER REFERENCES name,
    PRIMARY KEY (text, name)
) WITHOUT ROWID;
