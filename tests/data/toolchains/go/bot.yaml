build: make
command: ./bot
