// A first Skirmish bot: it mines, builds a barracks, and sends its fighters at the enemy.
package main

import (
	"cmp"
	"context"
	"log"
	"math"
	"slices"

	"leitai"
)

type Point struct{ X, Y int }

type Unit struct {
	Point
	ID    int
	Type  string
	Order struct{ Do string }
	Queue []string
}

type View struct {
	Race string
	Res  struct {
		Gold, Lumber int
		Food         [2]int
	}
	Units, VisibleEnemies, Neutrals []Unit
	Starts                          []Point // In the first view only.
}

type Order map[string]any

var races = map[string]struct{ worker, fighter, barracks, farm string }{
	"human": {"hpea", "hfoo", "hbar", "hhou"},
	"orc":   {"opeo", "ogru", "obar", "otrb"},
}

const armySize, enoughGold, enoughFood, siteDistance = 5, 200, 30, 768

var starts []Point

func ofType(units []Unit, code string) []Unit {
	return slices.DeleteFunc(slices.Clone(units), func(unit Unit) bool { return unit.Type != code })
}

func nearest(units []Unit, to Point) Unit {
	away := func(unit Unit) float64 { return math.Hypot(float64(unit.X-to.X), float64(unit.Y-to.Y)) }
	return slices.MinFunc(units, func(a, b Unit) int { return cmp.Compare(away(a), away(b)) })
}

func onTick(turn *leitai.Turn[View]) any {
	view, tick := turn.View, int(turn.Tick)
	if view.Starts != nil {
		starts = view.Starts
	}
	home, codes := starts[turn.Match.Seat], races[view.Race]
	workers, army := ofType(view.Units, codes.worker), ofType(view.Units, codes.fighter)
	barracks := ofType(view.Units, codes.barracks)
	orders := []Order{}

	isBuilding := false
	for _, worker := range workers {
		if worker.Order.Do == "" {
			mine := nearest(ofType(view.Neutrals, "ngol"), home)
			orders = append(orders, Order{"do": "gather", "unit": worker.ID, "target": mine.ID})
		} else if worker.Order.Do != "gather" {
			isBuilding = true
		}
	}

	isHungry := view.Res.Food[0]+3 > view.Res.Food[1] && view.Res.Food[1] < enoughFood
	if view.Res.Gold >= enoughGold && len(barracks) > 0 && !isHungry {
		if len(barracks[0].Queue) == 0 {
			orders = append(orders, Order{"do": "train", "unit": barracks[0].ID, "code": codes.fighter})
		}
	} else if view.Res.Gold >= enoughGold && len(workers) > 0 && workers[0].Order.Do != "" && !isBuilding {
		// A blocked site costs nothing, so each tick tries another round the hall.
		x, y := home.X+siteDistance*(tick%3-1), home.Y+siteDistance*(tick/3%3-1)
		code := codes.barracks
		if len(barracks) > 0 {
			code = codes.farm
		}
		orders = append(orders, Order{"do": "build", "unit": workers[0].ID, "code": code, "x": x, "y": y})
	}

	for _, unit := range army {
		if len(army) >= armySize && unit.Order.Do == "" {
			goal := starts[(turn.Match.Seat+1)%turn.Match.Players]
			if len(view.VisibleEnemies) > 0 {
				goal = nearest(view.VisibleEnemies, unit.Point).Point
			}
			orders = append(orders, Order{"do": "attack", "unit": unit.ID, "x": goal.X, "y": goal.Y})
		}
	}
	return orders
}

func main() {
	if err := leitai.Play(context.Background(), leitai.Bot[View]{OnTick: onTick}); err != nil {
		log.Fatal(err)
	}
}
