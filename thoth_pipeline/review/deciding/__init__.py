"""What a decision must satisfy, and the one way into a ledger."""
