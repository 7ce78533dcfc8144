"""The rules of Avinas, as pure state machines. No I/O."""
