bot: bot.o
	$(CC) -o $@ $^
