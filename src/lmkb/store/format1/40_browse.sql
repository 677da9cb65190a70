CREATE INDEX subclass_by_parent ON subclass (parent);
