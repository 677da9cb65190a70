-- Costs are kept by the purpose of their requests, which is empty for those of format 1.
CREATE TABLE new_spending (
    model TEXT,
    served_by TEXT,
    batched INTEGER,
    requests INTEGER NOT NULL,
    input_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    cached_tokens INTEGER NOT NULL,
    cache_write_tokens INTEGER NOT NULL,
    reasoning_tokens INTEGER NOT NULL,
    cost REAL,
    purpose TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (model, served_by, batched, purpose)
);
INSERT INTO new_spending (
    model, served_by, batched, requests, input_tokens, output_tokens, cached_tokens,
    cache_write_tokens, reasoning_tokens, cost
)
SELECT * FROM spending;
DROP TABLE spending;
ALTER TABLE new_spending RENAME TO spending;
