"""Words: taking a question apart, and how near two words are."""
