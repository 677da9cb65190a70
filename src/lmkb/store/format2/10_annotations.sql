-- Each annotation of a fact is a column of both fact and rejected, so that a fact which a later
-- step sets aside keeps all that was known of it.
ALTER TABLE rejected ADD COLUMN verdict TEXT;
