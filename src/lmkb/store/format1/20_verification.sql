-- What facts were checked against. method is JSON of all that could change a verdict.
CREATE TABLE checked_against (
    id INTEGER PRIMARY KEY,
    source TEXT NOT NULL,
    method TEXT NOT NULL,
    UNIQUE (source, method)
);

-- One source's latest word on a fact. fact.verdict sums these up.
-- judge and reply are set where a model gave the verdict.
CREATE TABLE evidence (
    fact INTEGER REFERENCES fact,
    against INTEGER REFERENCES checked_against,
    verdict TEXT NOT NULL,
    text TEXT NOT NULL,
    url TEXT,
    judge TEXT,
    reply INTEGER REFERENCES reply,
    date TEXT NOT NULL,
    PRIMARY KEY (fact, against)
) WITHOUT ROWID;

CREATE INDEX fact_by_verdict ON fact (verdict) WHERE verdict IS NOT NULL;
