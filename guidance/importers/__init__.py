"""Reading the rule files of coding agents into guidance notes."""
