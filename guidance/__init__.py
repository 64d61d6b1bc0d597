"""Process: instructions, suggestions and workflows from a markdown vault."""
