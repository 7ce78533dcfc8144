build: cc -O1 -o bot bot.c
command: ./bot
