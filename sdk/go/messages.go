//go:build wasip1

// The messages of v1/seat.pb.go as plain structs, with the same fields and getters. Importing that
// package would put gRPC and protobuf in the module, which would then be slow to compile and start.

package leitai

// Match is what a seat is told before the first tick.
type Match struct {
	Protocol         uint32
	Game             string
	EngineDigest     string
	Seat             uint32
	Players          uint32
	MaxTurns         uint32
	TurnMs           uint32
	TimeBankMs       uint32
	StartupMs        uint32
	Strikes          uint32
	BotSeed          uint64
	SeedCommitment   string
	Realtime         bool
	TickMs           uint32
	OrdersPerTick    *uint32
	Apm              *uint32
	Rows             *uint32
	Cols             *uint32
	IncrementMs      uint32
	IllegalMoveLoses bool
	Untimed          bool
}

func (m *Match) GetProtocol() uint32       { return orZero(m).Protocol }
func (m *Match) GetGame() string           { return orZero(m).Game }
func (m *Match) GetEngineDigest() string   { return orZero(m).EngineDigest }
func (m *Match) GetSeat() uint32           { return orZero(m).Seat }
func (m *Match) GetPlayers() uint32        { return orZero(m).Players }
func (m *Match) GetMaxTurns() uint32       { return orZero(m).MaxTurns }
func (m *Match) GetTurnMs() uint32         { return orZero(m).TurnMs }
func (m *Match) GetTimeBankMs() uint32     { return orZero(m).TimeBankMs }
func (m *Match) GetStartupMs() uint32      { return orZero(m).StartupMs }
func (m *Match) GetStrikes() uint32        { return orZero(m).Strikes }
func (m *Match) GetBotSeed() uint64        { return orZero(m).BotSeed }
func (m *Match) GetSeedCommitment() string { return orZero(m).SeedCommitment }
func (m *Match) GetRealtime() bool         { return orZero(m).Realtime }
func (m *Match) GetTickMs() uint32         { return orZero(m).TickMs }
func (m *Match) GetOrdersPerTick() uint32  { return *orZero(orZero(m).OrdersPerTick) }
func (m *Match) GetApm() uint32            { return *orZero(orZero(m).Apm) }
func (m *Match) GetRows() uint32           { return *orZero(orZero(m).Rows) }
func (m *Match) GetCols() uint32           { return *orZero(orZero(m).Cols) }
func (m *Match) GetIncrementMs() uint32    { return orZero(m).IncrementMs }
func (m *Match) GetIllegalMoveLoses() bool { return orZero(m).IllegalMoveLoses }
func (m *Match) GetUntimed() bool          { return orZero(m).Untimed }

// Observation is a turn's tick, time limits and view.
type Observation struct {
	Tick       uint32
	GameMs     uint64
	DeadlineMs uint32
	BankMs     uint32
	ViewJson   string
	Refused    *Refused
	BanksMs    []uint32
	// Strikes is sent only over gRPC, so it is 0 here.
	Strikes uint32
}

func (o *Observation) GetTick() uint32       { return orZero(o).Tick }
func (o *Observation) GetGameMs() uint64     { return orZero(o).GameMs }
func (o *Observation) GetDeadlineMs() uint32 { return orZero(o).DeadlineMs }
func (o *Observation) GetBankMs() uint32     { return orZero(o).BankMs }
func (o *Observation) GetViewJson() string   { return orZero(o).ViewJson }
func (o *Observation) GetRefused() *Refused  { return orZero(o).Refused }
func (o *Observation) GetBanksMs() []uint32  { return orZero(o).BanksMs }
func (o *Observation) GetStrikes() uint32    { return orZero(o).Strikes }

// Refused describes the orders that the referee dropped from the last action.
type Refused struct {
	Counts map[string]uint32
	First  []*Refusal
}

func (r *Refused) GetCounts() map[string]uint32 { return orZero(r).Counts }
func (r *Refused) GetFirst() []*Refusal         { return orZero(r).First }

// Refusal is one order that was dropped.
type Refusal struct {
	Index     uint32
	Reason    string
	OrderJson string
}

func (r *Refusal) GetIndex() uint32     { return orZero(r).Index }
func (r *Refusal) GetReason() string    { return orZero(r).Reason }
func (r *Refusal) GetOrderJson() string { return orZero(r).OrderJson }

// Result is how the match ended.
type Result struct {
	Ranks  []uint32
	Scores []int64
	Reason string
}

func (r *Result) GetRanks() []uint32 { return orZero(r).Ranks }
func (r *Result) GetScores() []int64 { return orZero(r).Scores }
func (r *Result) GetReason() string  { return orZero(r).Reason }

func orZero[T any](pointer *T) *T {
	if pointer == nil {
		return new(T)
	}
	return pointer
}
