// A first chess bot: it captures or promotes for the most material, and otherwise varies its moves.
package main

import (
	"context"
	"log"
	"strings"
	"unicode"

	"leitai"
)

type View struct {
	Fen   string
	Legal []string
}

var values = map[rune]int{'p': 1, 'n': 3, 'b': 3, 'r': 5, 'q': 9}

// enemyValues gives what there is to capture on each square, from a8 to h1.
func enemyValues(fen string) (squares []int) {
	fields := strings.Fields(fen)
	for _, letter := range strings.ReplaceAll(fields[0], "/", "") {
		switch {
		case unicode.IsDigit(letter):
			squares = append(squares, make([]int, letter-'0')...)
		case unicode.IsLower(letter) == (fields[1] == "w"): // White's letters are capitals.
			squares = append(squares, values[unicode.ToLower(letter)])
		default:
			squares = append(squares, 0)
		}
	}
	return squares
}

// gain takes a move such as e2e4, or e7e8q.
func gain(move string, squares []int) int {
	captured := squares[8*('8'-move[3])+move[2]-'a']
	if len(move) == 5 {
		return captured + values[rune(move[4])]
	}
	return captured
}

func onTick(turn *leitai.Turn[View]) any {
	legal, squares := turn.View.Legal, enemyValues(turn.View.Fen)
	best := legal[int(turn.Tick)*7919%len(legal)]
	for _, move := range legal {
		if gain(move, squares) > gain(best, squares) {
			best = move
		}
	}
	return best
}

func main() {
	if err := leitai.Play(context.Background(), leitai.Bot[View]{OnTick: onTick}); err != nil {
		log.Fatal(err)
	}
}
