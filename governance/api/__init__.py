"""The REST API: adapters over the tools, and filtered lists."""
