"""Sources of evidence, matching, audits and popularity."""
