"""What an organiser does: runs a competition, makes rulings, audits and bundles it."""
