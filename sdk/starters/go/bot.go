// A bot that does nothing yet. The game's page describes its view and its actions.
package main

import (
	"context"
	"log"

	"leitai"
)

func onTick(turn *leitai.Turn[any]) any {
	log.Println(turn.Tick, turn.View)
	return nil
}

func main() {
	if err := leitai.Play(context.Background(), leitai.Bot[any]{OnTick: onTick}); err != nil {
		log.Fatal(err)
	}
}
