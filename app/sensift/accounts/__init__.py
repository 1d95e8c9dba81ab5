"""Authentication and roles: users, passwords, sessions and API tokens."""
