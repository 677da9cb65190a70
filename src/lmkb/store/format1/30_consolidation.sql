-- The names that a consolidation merged away. kind is predicate, class, entity or literal.
CREATE TABLE merged (
    kind TEXT,
    name TEXT,
    canonical TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (kind, name)
) WITHOUT ROWID;

-- Names that the user or a model told apart. A later consolidation leaves them so.
CREATE TABLE apart (
    are_predicates INTEGER,
    first TEXT,
    second TEXT,
    PRIMARY KEY (are_predicates, first, second)
) WITHOUT ROWID;
