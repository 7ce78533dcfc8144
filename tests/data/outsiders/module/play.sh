exec python3 -m player.main
