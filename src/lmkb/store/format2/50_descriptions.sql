-- A few words that say which thing an entity's name stands for.
CREATE TABLE description (name INTEGER PRIMARY KEY REFERENCES name, text TEXT NOT NULL);
