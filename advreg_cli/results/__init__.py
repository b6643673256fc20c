"""The tidy table: its columns, its file, and the summaries that figures and claims share."""
