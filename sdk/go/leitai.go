// Package leitai plays a seat of a Leitai match with a bot written in Go.
//
// A native program speaks gRPC. One built with GOOS=wasip1 speaks JSON lines.
package leitai

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
)

// Turn is one tick, as a seat sees it. A bot that falls behind misses some, but never its first.
type Turn[View any] struct {
	// Observation has Tick, DeadlineMs, BankMs, BanksMs and Refused.
	*Observation
	Match *Match
	// View is decoded by encoding/json, from the shape that the game's page describes.
	View View
	// Notes may be set to any JSON of up to 16 KiB, for the private part of the replay.
	Notes any
}

// Bot is a strategy. Only OnTick is needed.
type Bot[View any] struct {
	// OnStart prepares, within the start-up allowance.
	OnStart func(*Match)
	// OnTick gives the action, before the deadline. Nil does nothing.
	OnTick func(*Turn[View]) any
	OnEnd  func(*Result)
}

// Play plays the seat that this program was started for, until its match ends.
func Play[View any](ctx context.Context, bot Bot[View]) error {
	return bot.play(ctx)
}

// answer calls OnTick, and returns its action and notes as JSON. Each is empty if there is none.
func (bot Bot[View]) answer(match *Match, observation *Observation) (action, notes string, err error) {
	turn := &Turn[View]{Observation: observation, Match: match}
	if err := json.Unmarshal([]byte(turn.ViewJson), &turn.View); err != nil {
		return "", "", fmt.Errorf("tick %d: the view does not fit its type: %w", turn.Tick, err)
	}
	action, actionErr := encode(bot.OnTick(turn))
	notes, notesErr := encode(turn.Notes)
	if err := errors.Join(actionErr, notesErr); err != nil {
		return "", "", fmt.Errorf("tick %d: %w", turn.Tick, err)
	}
	return action, notes, nil
}

func encode(value any) (string, error) {
	text, err := json.Marshal(value)
	if string(text) == "null" {
		return "", nil
	}
	return string(text), err
}
