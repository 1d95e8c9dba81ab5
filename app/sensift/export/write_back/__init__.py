"""Writing the user's changes into the attached dictionary file, which is otherwise left as it is."""
