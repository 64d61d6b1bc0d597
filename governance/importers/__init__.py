"""Reading what a team already wrote: decision records and JSON Lines."""
