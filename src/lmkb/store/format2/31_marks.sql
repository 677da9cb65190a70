-- The labels that the scores were calibrated on: true, false or unverifiable.
CREATE TABLE mark (
    fact INTEGER PRIMARY KEY REFERENCES fact,
    mark TEXT NOT NULL
);
