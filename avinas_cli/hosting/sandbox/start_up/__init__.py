"""The folder that ends the PYTHONPATH of every Python that a sandboxed bot starts."""
