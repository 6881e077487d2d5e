"""Gates: putting a proposal to a reviewer, and taking their response."""
