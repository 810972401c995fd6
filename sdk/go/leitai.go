// Package leitai plays a seat of a Leitai match with a bot written in Go.
package leitai

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	pb "leitai/v1"
)

// Match is what a seat is told before the first tick.
type Match = pb.Start

// Result is how the match ended.
type Result = pb.End

// Turn is one tick, as a seat sees it. A bot that falls behind skips some, but never its first.
type Turn[View any] struct {
	// Observation has Tick, DeadlineMs, BankMs and Refused.
	*pb.Observation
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

// Play plays the seat that LEITAI_ADDRESS and LEITAI_TICKET name, until its match ends.
func Play[View any](ctx context.Context, bot Bot[View]) error {
	address, ticket := os.Getenv("LEITAI_ADDRESS"), os.Getenv("LEITAI_TICKET")
	if address == "" || ticket == "" {
		return errors.New("this bot has no seat: start it with `leitai play GAME FOLDER`")
	}
	plain := grpc.WithTransportCredentials(insecure.NewCredentials())
	connection, err := grpc.NewClient(address, plain, grpc.WithNoProxy())
	if err != nil {
		return err
	}
	defer connection.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := pb.NewSeatServiceClient(connection).Play(ctx, grpc.MaxCallRecvMsgSize(math.MaxInt32))
	if err != nil {
		return fmt.Errorf("cannot reach the referee: %w", err)
	}
	// A send fails only on a broken stream, and the next receive says why it broke.
	_ = stream.Send(&pb.PlayRequest{Message: &pb.PlayRequest_Join{Join: &pb.Join{Ticket: ticket}}})
	return bot.play(ctx, stream)
}

func (bot Bot[View]) play(ctx context.Context, stream pb.SeatService_PlayClient) error {
	var match *Match
	var broken error
	hasSeen := false
	responses := receive(ctx, stream, &broken)
	for response := range responses {
		switch message := response.Message.(type) {
		case *pb.PlayResponse_Start:
			match = message.Start
			if bot.OnStart != nil {
				bot.OnStart(match)
			}
			_ = stream.Send(&pb.PlayRequest{Message: &pb.PlayRequest_Ready{Ready: &pb.Ready{}}})
		case *pb.PlayResponse_Observation:
			// A newer message makes this one stale, but a first view may hold what no other does.
			if hasSeen && len(responses) > 0 {
				continue
			}
			hasSeen = true
			action, err := bot.answer(&Turn[View]{Observation: message.Observation, Match: match})
			if err != nil {
				return fmt.Errorf("tick %d: %w", message.Observation.Tick, err)
			}
			_ = stream.Send(&pb.PlayRequest{Message: &pb.PlayRequest_Action{Action: action}})
		case *pb.PlayResponse_End:
			if bot.OnEnd != nil {
				bot.OnEnd(message.End)
			}
			return nil
		}
	}
	return fmt.Errorf("the stream to the referee broke: %w", broken)
}

func (bot Bot[View]) answer(turn *Turn[View]) (*pb.Action, error) {
	if err := json.Unmarshal([]byte(turn.ViewJson), &turn.View); err != nil {
		return nil, fmt.Errorf("the view does not fit its type: %w", err)
	}
	action, actionErr := encode(bot.OnTick(turn))
	notes, notesErr := encode(turn.Notes)
	return &pb.Action{Tick: turn.Tick, ActionJson: action, NotesJson: notes}, errors.Join(actionErr, notesErr)
}

func encode(value any) (string, error) {
	text, err := json.Marshal(value)
	if string(text) == "null" {
		return "", nil
	}
	return string(text), err
}

// receive reads while the bot thinks. It sets broken before it closes the channel.
func receive(ctx context.Context, stream pb.SeatService_PlayClient, broken *error) <-chan *pb.PlayResponse {
	responses := make(chan *pb.PlayResponse, 64)
	go func() {
		defer close(responses)
		for *broken == nil {
			var response *pb.PlayResponse
			if response, *broken = stream.Recv(); *broken == nil {
				select {
				case responses <- response:
				case <-ctx.Done():
					*broken = ctx.Err()
				}
			}
		}
	}()
	return responses
}
