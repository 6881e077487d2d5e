"""Review sessions: a question, taken through eight phases to an answer that somebody signed."""
