"""Where a league's rounds are played: on this machine, or on a cluster."""
