"""The tool registry and the skills, served over the Model Context Protocol."""
