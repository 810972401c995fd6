// Its moves depend on the clock, on random numbers and on a hash table's order.
package main

import (
	"context"
	"log"
	"math/rand/v2"
	"slices"
	"time"

	"leitai"
)

type View struct{ Mine [][2]int }

func onTick(turn *leitai.Turn[View]) any {
	visits := map[uint32]uint32{}
	for deadline := time.Now().Add(3 * time.Millisecond); time.Now().Before(deadline); {
		visits[rand.Uint32N(1000)]++
	}
	var hash uint32
	for key, count := range visits {
		hash = hash*31 + key*count
	}
	turn.Notes = hash
	return slices.Repeat([]string{string("NESW"[hash%4])}, len(turn.View.Mine))
}

func main() {
	if err := leitai.Play(context.Background(), leitai.Bot[View]{OnTick: onTick}); err != nil {
		log.Fatal(err)
	}
}
