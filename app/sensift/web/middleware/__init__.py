"""Request handling outside the routes: access control, origin checks and error responses."""
