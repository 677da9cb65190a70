-- This file comes last, since pruned_fact and pruned_entity take the columns of their originals.
ALTER TABLE fact ADD COLUMN correction TEXT;
ALTER TABLE rejected ADD COLUMN correction TEXT;

-- The user's decisions: add, remove or ban. A ban has only a subject. An addition keeps the verdict
-- and the score that it overruled. inherited is set where it was made in a source of this run.
CREATE TABLE correction (
    id INTEGER PRIMARY KEY,
    action TEXT NOT NULL,
    subject INTEGER NOT NULL REFERENCES name,
    predicate INTEGER REFERENCES name,
    object INTEGER REFERENCES name,
    note TEXT,
    verdict TEXT,
    score REAL,
    inherited INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX correction_by_names ON correction (subject, predicate, object);

-- What corrections keep out of the knowledge base. A fact keeps its number, so its evidence,
-- origins and assessment stay where they are.
CREATE TABLE pruned_fact AS SELECT * FROM fact WHERE FALSE;
CREATE UNIQUE INDEX pruned_fact_by_id ON pruned_fact (id);
CREATE UNIQUE INDEX pruned_fact_by_triple ON pruned_fact (subject, predicate, object);
CREATE TABLE pruned_entity AS SELECT * FROM entity WHERE FALSE;
CREATE UNIQUE INDEX pruned_entity_by_id ON pruned_entity (id);
CREATE TABLE pruned_name (id INTEGER PRIMARY KEY REFERENCES name, is_entity INTEGER);

-- Where an entity lay before corrections moved it.
CREATE TABLE former_place (id INTEGER PRIMARY KEY REFERENCES name, depth INTEGER, parent INTEGER);

-- Each statement of a fact that the replies about several subjects gave, in the order they came.
CREATE TABLE restatement (
    fact INTEGER NOT NULL,
    asked INTEGER NOT NULL REFERENCES name,
    reply INTEGER REFERENCES reply,
    stated INTEGER REFERENCES name,
    UNIQUE (fact, asked)
);
