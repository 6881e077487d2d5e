"""A session as it is stored, and the state that its ledger folds to."""
