// Answers with the first legal action.
package main

import (
	"encoding/json"
	"os"
)

func main() {
	requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var request struct{ Legal []any }
		if requests.Decode(&request) != nil {
			return
		}
		if request.Legal == nil {
			replies.Encode(map[string]any{"protocol": 1})
		} else {
			replies.Encode(map[string]any{"action": request.Legal[0]})
		}
	}
}
