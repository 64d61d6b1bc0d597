"""Knowledge: scopes, records, proposals, actors, audit and search."""
