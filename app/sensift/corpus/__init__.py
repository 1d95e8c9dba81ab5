"""The corpus data model, languages, tokenisation and lemmatisation."""
