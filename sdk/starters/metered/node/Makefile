# The engine reads bot.js when it starts, so an edit to the bot needs no build.
engine.wasm: engine.c engine.sh
	sh engine.sh
