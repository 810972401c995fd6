// The bot of search.py, in Go. It uses no SDK, so that it speaks JSON lines natively too.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strconv"
)

const side, cells = 64, 64 * 64

var walls [cells]bool

func search(start int) (total int) {
	var distances, queue [cells]int32
	for cell := range distances {
		distances[cell] = -1
	}
	distances[start], queue[0] = 0, int32(start)
	for head, tail := 0, 1; head < tail; head++ {
		cell := int(queue[head])
		row, distance := cell-cell%side, distances[cell]
		total += int(distance)
		for _, near := range [...]int{
			(cell + side) % cells, (cell + cells - side) % cells, row + (cell+1)%side, row + (cell+side-1)%side,
		} {
			if distances[near] < 0 && !walls[near] {
				distances[near], queue[tail] = distance+1, int32(near)
				tail++
			}
		}
	}
	return total
}

func main() {
	if len(os.Args) < 2 {
		log.Fatal("Give the number of searches for each tick.")
	}
	searches, err := strconv.Atoi(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	for cell := range walls {
		walls[cell] = (cell*cell/7+cell)%5 == 0
	}
	for input := json.NewDecoder(os.Stdin); ; {
		var message struct {
			T    string
			Tick int
		}
		if input.Decode(&message) != nil || message.T == "end" {
			return
		}
		switch message.T {
		case "start":
			fmt.Println(`{"t":"ready"}`)
		case "obs":
			checksum := 0
			for each := range searches {
				checksum += search((message.Tick*131 + each*17) % cells)
			}
			fmt.Printf(`{"t":"act","tick":%d,"notes":{"note":"%d"}}`+"\n", message.Tick, checksum)
		}
	}
}
