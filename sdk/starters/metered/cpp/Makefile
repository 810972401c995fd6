# The stack is 8 MiB, as on Linux. It comes first in memory, so an overflow traps.
STACK = -Wl,--stack-first,-z,stack-size=8388608
FEATURES = -msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext
# Without this, WASI has no clock().
CLOCK = -D_WASI_EMULATED_PROCESS_CLOCKS -lwasi-emulated-process-clocks

bot.wasm: $(wildcard *.cpp *.hpp leitai/*.hpp) Makefile
	sh wasi-clang.sh -std=c++17 -O2 -Wall -Wextra -fno-exceptions $(FEATURES) $(STACK) \
		-Wl,--strip-debug $(CXXFLAGS) -o $@ $(sort $(filter %.cpp,$^)) $(CLOCK)
