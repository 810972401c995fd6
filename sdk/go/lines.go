//go:build wasip1

package leitai

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strconv"
)

var output = os.Stdout

// Standard output carries the protocol, so what the bot prints goes to its log, as it does natively.
func init() { os.Stdout = os.Stderr }

// play reads messages from standard input, and answers on standard output.
func (bot Bot[View]) play(ctx context.Context) error {
	var match *Match
	input := bufio.NewReaderSize(os.Stdin, 1<<16)
	for ctx.Err() == nil {
		line, err := input.ReadBytes('\n')
		if err == io.EOF {
			return errors.New("the input closed before the match ended")
		} else if err != nil {
			return err
		}
		switch kindOf(line) {
		case `"start"`:
			if match, err = readStart(line); err == nil {
				err = bot.onStart(match)
			}
		case `"obs"`:
			err = bot.onObservation(match, line)
		case `"end"`:
			return bot.onEnd(line)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (bot Bot[View]) onStart(match *Match) error {
	if bot.OnStart != nil {
		bot.OnStart(match)
	}
	return send(`{"t":"ready"}`)
}

func (bot Bot[View]) onObservation(match *Match, line []byte) error {
	observation, err := readObservation(line)
	if err != nil {
		return err
	}
	action, notes, err := bot.answer(match, observation)
	if err != nil {
		return err
	}
	message := `{"t":"act","tick":` + strconv.FormatUint(uint64(observation.Tick), 10)
	if action != "" {
		message += `,"actions":` + action
	}
	if notes != "" {
		message += `,"notes":` + notes
	}
	return send(message + "}")
}

func (bot Bot[View]) onEnd(line []byte) error {
	var result Result
	err := json.Unmarshal(line, &result)
	if err == nil && bot.OnEnd != nil {
		bot.OnEnd(&result)
	}
	return err
}

func send(message string) error {
	_, err := output.WriteString(message + "\n")
	return err
}

func kindOf(line []byte) string {
	for key, value := range members(line) {
		if string(key) == `"t"` {
			return string(value)
		}
	}
	return ""
}

func readStart(line []byte) (*Match, error) {
	var start struct {
		Match
		Me uint32
	}
	err := json.Unmarshal(line, &start)
	start.Seat = start.Me
	return &start.Match, err
}

// readObservation separates the protocol's keys from the view's, which share one object.
func readObservation(line []byte) (*Observation, error) {
	var observation Observation
	view := append(make([]byte, 0, len(line)), '{')
	for key, value := range members(line) {
		var err error
		switch string(key) {
		case `"t"`, `"me"`, `"ext"`:
		case `"tick"`:
			err = json.Unmarshal(value, &observation.Tick)
		case `"gameMs"`:
			err = json.Unmarshal(value, &observation.GameMs)
		case `"deadlineMs"`:
			err = json.Unmarshal(value, &observation.DeadlineMs)
		case `"bankMs"`:
			err = json.Unmarshal(value, &observation.BankMs)
		case `"banksMs"`:
			err = json.Unmarshal(value, &observation.BanksMs)
		case `"refused"`:
			observation.Refused, err = readRefused(value)
		case `"view"`:
			observation.ViewJson = string(value)
		default:
			if len(view) > 1 {
				view = append(view, ',')
			}
			view = append(append(append(view, key...), ':'), value...)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read an observation's %s: %w", key, err)
		}
	}
	if observation.ViewJson == "" {
		observation.ViewJson = string(append(view, '}'))
	}
	return &observation, nil
}

func readRefused(text []byte) (*Refused, error) {
	var sent struct {
		Counts map[string]uint32
		First  []struct {
			Refusal
			Order json.RawMessage
		}
	}
	err := json.Unmarshal(text, &sent)
	refused := &Refused{Counts: sent.Counts}
	for _, each := range sent.First {
		each.OrderJson = string(each.Order)
		refused.First = append(refused.First, &each.Refusal)
	}
	return refused, err
}

// members yields the text of each key and value of a valid JSON object. With encoding/json this
// would take two more passes over the view, on the bot's time.
func members(object []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		var key []byte
		depth, from := 0, bytes.IndexByte(object, '{')+1
		for at := from; at < len(object) && depth >= 0; at++ {
			switch object[at] {
			case '"':
				for at++; at < len(object) && object[at] != '"'; at++ {
					if object[at] == '\\' {
						at++
					}
				}
			case '{', '[':
				depth++
			case ':':
				if depth == 0 {
					key, from = bytes.TrimSpace(object[from:at]), at+1
				}
			case ',', '}', ']':
				if depth == 0 && key != nil {
					if !yield(key, bytes.TrimSpace(object[from:at])) {
						return
					}
					key, from = nil, at+1
				}
				if object[at] != ',' {
					depth--
				}
			}
		}
	}
}
