bot: main.go
	go build -o bot .
