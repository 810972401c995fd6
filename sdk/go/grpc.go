//go:build !wasip1

package leitai

import (
	"context"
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

// Observation is a turn's tick, time limits and view.
type Observation = pb.Observation

// Refused describes the orders that the referee dropped from the last action.
type Refused = pb.Refused

// Refusal is one order that was dropped.
type Refusal = pb.Refusal

// Result is how the match ended.
type Result = pb.End

// play joins the seat that LEITAI_ADDRESS and LEITAI_TICKET name.
func (bot Bot[View]) play(ctx context.Context) error {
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
	return bot.playStream(ctx, stream)
}

func (bot Bot[View]) playStream(ctx context.Context, stream pb.SeatService_PlayClient) error {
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
			action, notes, err := bot.answer(match, message.Observation)
			if err != nil {
				return err
			}
			answer := &pb.Action{Tick: message.Observation.Tick, ActionJson: action, NotesJson: notes}
			_ = stream.Send(&pb.PlayRequest{Message: &pb.PlayRequest_Action{Action: answer}})
		case *pb.PlayResponse_End:
			if bot.OnEnd != nil {
				bot.OnEnd(message.End)
			}
			return nil
		}
	}
	return fmt.Errorf("the stream to the referee broke: %w", broken)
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
