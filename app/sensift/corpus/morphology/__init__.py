"""Lemma dictionaries, homograph disambiguation and language-specific word formation."""
