"""What a bot consists of: choosing its files, hashing them and keeping copies."""
