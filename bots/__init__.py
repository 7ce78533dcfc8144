"""The bundled bots. They use the public API only, so each is an example too."""
