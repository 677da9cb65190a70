ALTER TABLE fact ADD COLUMN score REAL;
ALTER TABLE rejected ADD COLUMN score REAL;

-- Why a fact has its score. raw_score is the score before any labels calibrate it. reasons is JSON,
-- [[signal, effect, text], ...], and so is rivals, [[object, [peer, ...]], ...].
CREATE TABLE assessment (
    fact INTEGER PRIMARY KEY REFERENCES fact,
    raw_score REAL NOT NULL,
    reasons TEXT NOT NULL,
    rivals TEXT NOT NULL
);
