"""The review desk: /admin/'s home page, and the pages of decided proposals."""
