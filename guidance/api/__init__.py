"""The REST paths of the guidance tools."""
