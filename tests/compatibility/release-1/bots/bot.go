package main

import (
	"context"
	"fmt"
	"log"
	"slices"

	"leitai"
)

type View struct{ Mine [][2]int }

func main() {
	err := leitai.Play(context.Background(), leitai.Bot[View]{
		OnStart: func(m *leitai.Match) { fmt.Println("start", m.Game, m.Seat, m.Players, m.MaxTurns) },
		OnTick: func(turn *leitai.Turn[View]) any {
			turn.Notes = turn.Tick
			if turn.DeadlineMs == 0 || turn.Refused != nil {
				return nil
			}
			return slices.Repeat([]string{"N"}, len(turn.View.Mine))
		},
		OnEnd: func(r *leitai.Result) { fmt.Println("end", r.Ranks[0], r.Scores[0], r.Reason) },
	})
	if err != nil {
		log.Fatal(err)
	}
}
