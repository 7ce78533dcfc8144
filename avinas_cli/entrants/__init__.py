"""From a tournament file or an argument to bots that have been found and tried."""
