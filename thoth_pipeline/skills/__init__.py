"""What an assistant is taught: one Markdown file per skill, and the texts that they share."""
