"""What a confined bot may do, and how that is enforced."""
