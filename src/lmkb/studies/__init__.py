"""Many runs from one file, under one budget, with the tables of both papers."""
