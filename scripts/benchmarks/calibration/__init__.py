"""Each kind of claim, against a known truth and against a placebo."""
