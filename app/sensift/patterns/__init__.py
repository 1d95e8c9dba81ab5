"""Mining constructions and collocations from the contexts of a word. Arrays in, arrays out."""
