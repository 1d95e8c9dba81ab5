"""The user's review of a word: flags, senses, notes and their history."""
