// A first Ants bot: it gathers and explores, and attacks once it has a few ants.
package main

import (
	"context"
	"log"
	"maps"
	"math"
	"slices"

	"leitai"
)

type View struct {
	Size                    [2]int
	Mine, Foes, Food, Hills [][]int
	Water, Vis              struct{ Rle []int }
}

const army, staleTicks = 4, 60

var moves = []struct {
	name   string
	dr, dc int
}{{"N", -1, 0}, {"E", 0, 1}, {"S", 1, 0}, {"W", 0, -1}}

// A cell is its place in row-major order.
type colony struct {
	rows, cols int
	freshUntil map[int]uint32 // The tick until which a cell is not worth another look.
	enemyHills map[int]bool
}

func (c *colony) cellAt(place []int) int { return place[0]*c.cols + place[1] }

func (c *colony) step(cell, dr, dc int) int {
	return (cell/c.cols+dr+c.rows)%c.rows*c.cols + (cell%c.cols+dc+c.cols)%c.cols
}

func unpack(runs []int) (cells []bool) {
	for run := range slices.Chunk(runs, 2) {
		cells = append(cells, slices.Repeat([]bool{run[0] == 1}, run[1])...)
	}
	return cells
}

func (c *colony) distances(queue []int, blocked []bool) []int {
	steps := slices.Repeat([]int{math.MaxInt}, len(blocked))
	for _, cell := range queue {
		steps[cell] = 0
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, move := range moves {
			if next := c.step(queue[0], move.dr, move.dc); !blocked[next] && steps[next] == math.MaxInt {
				steps[next] = steps[queue[0]] + 1
				queue = append(queue, next)
			}
		}
	}
	return steps
}

func (c *colony) onTick(turn *leitai.Turn[View]) any {
	view := turn.View
	c.rows, c.cols = view.Size[0], view.Size[1]
	blocked := unpack(view.Water.Rle)
	var goals []int
	for _, food := range view.Food {
		goals = append(goals, c.cellAt(food))
	}
	for cell, isSeen := range unpack(view.Vis.Rle) {
		if isSeen {
			c.freshUntil[cell] = turn.Tick + staleTicks
			delete(c.enemyHills, cell)
		} else if !blocked[cell] && turn.Tick >= c.freshUntil[cell] {
			goals = append(goals, cell)
		}
	}
	for _, hill := range view.Hills {
		if hill[2] != 0 {
			c.enemyHills[c.cellAt(hill)] = true
		}
	}
	if len(view.Mine) < army {
		for _, foe := range view.Foes {
			for i := range 25 {
				blocked[c.step(c.cellAt(foe), i/5-2, i%5-2)] = true
			}
		}
	} else if len(c.enemyHills) > 0 {
		goals = slices.Collect(maps.Keys(c.enemyHills))
	}
	toGoal := c.distances(goals, blocked)

	// Two ants in one cell both die, and one that is sent into food stays where it is.
	for _, place := range slices.Concat(view.Mine, view.Food) {
		blocked[c.cellAt(place)] = true
	}
	action := slices.Repeat([]string{"-"}, len(view.Mine))
	for i, place := range view.Mine {
		ant := c.cellAt(place)
		for _, move := range moves {
			if next := c.step(ant, move.dr, move.dc); !blocked[next] && toGoal[next] < toGoal[ant] {
				blocked[ant], blocked[next], action[i] = false, true, move.name
				break
			}
		}
	}
	return action
}

func main() {
	c := colony{freshUntil: map[int]uint32{}, enemyHills: map[int]bool{}}
	if err := leitai.Play(context.Background(), leitai.Bot[View]{OnTick: c.onTick}); err != nil {
		log.Fatal(err)
	}
}
